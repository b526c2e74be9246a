"""Use the installed wheel through Python, the command and the demo."""

import subprocess
from urllib.request import urlopen

from demo.app import launch
from demo.finder import GALLERY, GALLERY_INDEX
from demo.gallery import EXAMPLES
from relight import Edit, Light, Relighter

photo, relighter = EXAMPLES["Room"].photo, Relighter.load()
assert (
    relighter.open(photo).render(Edit(ambient=0, lights=[Light(position=(0, 0, 1))])).linear.any()
)
subprocess.run(["relight", "apply", photo, "--light", "-1,1,1", "-o", "out.jpg"], check=True)
subprocess.run(["relight-demo", "--help"], check=True)
lamp = f"{EXAMPLES['Room'].masks[0]},change=-1"
subprocess.run(["relight", "apply", photo, "--fixture", lamp, "-o", "off.jpg"], check=True)
subprocess.run(["unilight", "search", GALLERY / GALLERY_INDEX, "--text", "low sun"], check=True)
subprocess.run(["unilight", "envmap", "--text", "low sun", "-o", "map.exr"], check=True)
subprocess.run(["relight", "apply", photo, "--envmap", "map.exr", "-o", "sun.jpg"], check=True)
page = launch(relighter, prevent_thread_lock=True)
assert b"Rembrandt" in urlopen(page.local_url).read()
page.close()
