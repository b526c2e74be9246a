"""Place lights in a photo, switch its lamps, soften its shadows and borrow another light.

Names load on first use, so that `relight --help` and the renderer do not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relight.animation import Sweep
    from relight.edit import Edit, Fixture, Light, Reference
    from relight.picture import Picture
    from relight.relighter import Relighter
    from relight.scene import Scene

__all__ = ["Edit", "Fixture", "Light", "Picture", "Reference", "Relighter", "Scene", "Sweep"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'relight' has no attribute {name!r}")
    homes = dict.fromkeys(("Fixture", "Light", "Reference"), "edit") | {"Sweep": "animation"}
    module = homes.get(name, name.lower())
    return getattr(import_module(f"relight.{module}"), name)
