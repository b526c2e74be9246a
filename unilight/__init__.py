"""One embedding of lighting for text, photos, HDR maps and irradiance: search and map making.

Names load on first use, so that `unilight --help` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unilight.embedding import Embedding
    from unilight.envmap import Envmap
    from unilight.index import Index, Match
    from unilight.model import UniLight

__all__ = ["Embedding", "Envmap", "Index", "Match", "UniLight"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'unilight' has no attribute {name!r}")
    module = {"Match": "index", "UniLight": "model"}.get(name, name.lower())
    return getattr(import_module(f"unilight.{module}"), name)
