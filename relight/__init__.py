"""Place lights in a photo.

Names load on first use, so that `relight --help` and the renderer do not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relight.edit import Edit, Light
    from relight.picture import Picture
    from relight.relighter import Relighter
    from relight.scene import Scene

__all__ = ["Edit", "Light", "Picture", "Relighter", "Scene"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'relight' has no attribute {name!r}")
    return getattr(import_module(f"relight.{'edit' if name == 'Light' else name.lower()}"), name)
