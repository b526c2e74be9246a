"""Start a demo, have visitors edit their photos at once, and record latency, memory and faults."""

import argparse
import base64
import io
import random
import secrets
import socket
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
import skimage.data
from PIL import Image
from urllib3 import Retry

from bench.evaluate.scoring import write_metrics

PHOTOS = ("astronaut", "coffee", "chelsea", "rocket")
PAUSE_SECONDS = 1.0  # the mean between a visitor's changes
ACTIONS = {"move": 0.45, "colour": 0.45, "check": 0.08, "download": 0.012, "reopen": 0.008}


def _pixels(data: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(data)).resize((96, 72), Image.Resampling.BOX), float)


def _shown(reply: dict[str, Any], field: str = "image") -> np.ndarray:
    return _pixels(base64.b64decode(reply[field].partition(",")[2]))


class Visitor:
    """Makes the calls that the page would, for a photo of 12 megapixels that nobody else has."""

    def __init__(self, url: str, number: int) -> None:
        self._api, self._rng, self._http = (
            f"{url}/gradio_api",
            random.Random(number),
            requests.Session(),
        )
        self._http.mount(
            url, requests.adapters.HTTPAdapter(max_retries=Retry(connect=9, backoff_factor=1))
        )
        parts = self._http.get(f"{url}/config").json()["components"]
        self._editor = next(part["id"] for part in parts if part["type"] == "html")
        pixels = np.roll(getattr(skimage.data, PHOTOS[number % 4])(), number // 4, 2)
        Image.fromarray(pixels).resize((4000, 3000)).save(file := io.BytesIO(), "JPEG", quality=92)
        self._photo, self._token, self._session = file.getvalue(), None, secrets.token_hex(6)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.faults: list[str] = []

    def _ask(self, call: str, **request: Any) -> dict[str, Any]:
        body = {"component_id": self._editor, "fn_name": call, "session_hash": self._session}
        body["data"] = {"token": self._token} | request
        answer = self._http.post(f"{self._api}/component_server/", json=body)
        answer.raise_for_status()
        if "error" in (reply := answer.json()):
            raise ValueError(reply["error"])
        return dict(reply)

    def _expect(self, picture: np.ndarray, wanted: np.ndarray, error: float) -> None:
        if np.abs(picture - wanted).mean() > error:
            raise ValueError("a wrong picture")

    def reopen(self) -> None:
        sent = {"files": (f"{secrets.token_hex(16)}-photo.jpg", self._photo)}
        (path,) = self._http.post(f"{self._api}/upload", files=sent).json()
        opened = self._ask("open_upload", path=path, replaces=self._token)
        self._expect(_shown(opened, "original"), _pixels(self._photo), 2)
        self._token = opened["token"]
        self._light = self._ask("add_light", u=0.3, v=0.3)
        self._first = {"ambient": 0.4, "lights": [dict(self._light)]}
        self._lit = _shown(self._ask("preview", controls=self._first))

    def _change(self, **fields: Any) -> None:
        self._light |= fields
        self._ask("preview", controls={"ambient": 0.4, "lights": [self._light]})

    def move(self) -> None:
        self._change(u=self._rng.random(), v=self._rng.random())

    def colour(self) -> None:
        self._change(color=f"{self._rng.randrange(2000, 9000)}K")

    def check(self) -> None:
        """Its first edit must still give its first picture."""
        self._expect(_shown(self._ask("preview", controls=self._first)), self._lit, 0)

    def download(self) -> None:
        file = self._ask("export", controls=self._first, format="jpg")["file"]
        self._expect(_pixels(self._http.get(f"{self._api}/file={file}").content), self._lit, 2)

    def visit(self, end: float) -> None:
        action = "reopen"
        while (start := time.monotonic()) < end:
            try:
                getattr(self, action)()
                self.seconds[action].append(time.monotonic() - start)
            except (OSError, ValueError) as error:
                self.faults.append(f"{action}: {error}")
            time.sleep(self._rng.expovariate(1 / PAUSE_SECONDS))
            (action,) = self._rng.choices(list(ACTIONS), list(ACTIONS.values()))


def measured(url: str, server: psutil.Process, count: int, minutes: int) -> dict[str, Any]:
    visitors, peaks = [Visitor(url, number) for number in range(count)], [0] * minutes
    with ThreadPoolExecutor(count) as pool:
        visits = [pool.submit(each.visit, time.monotonic() + 60 * minutes) for each in visitors]
        for second in range(60 * minutes):
            peaks[second // 60] = max(peaks[second // 60], server.memory_info().rss // 10**6)
            time.sleep(1)
        for visit in visits:
            visit.result()
    times = {name: [1000 * x for each in visitors for x in each.seconds[name]] for name in ACTIONS}
    return {
        "visitors": count,
        "faults": [fault for each in visitors for fault in each.faults],
        "peak_mb_by_minute": peaks,
    } | {
        name: {
            "count": len(ms),
            "median_ms": round(np.median(ms)),
            "p95_ms": round(np.percentile(ms, 95)),
        }
        for name, ms in times.items()
        if ms
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=8)
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--output", type=Path, default=Path("bench/results/load.json"))
    arguments = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "demo", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            url, process = f"http://127.0.0.1:{port}", psutil.Process(server.pid)
            report = measured(url, process, arguments.visitors, arguments.minutes)
        finally:
            server.terminate()
    write_metrics(arguments.output, report)
    raise SystemExit("\n".join(report["faults"]) or None)


if __name__ == "__main__":
    main()
