"""Visitors' things, each under a token that only its visitor knows."""

import secrets
import threading
import time
import weakref
from collections.abc import Callable

from cachetools import TTLCache


class Expired(ValueError):
    pass


def _sweep(vault: weakref.ref[Vault], seconds: float) -> None:
    while alive := vault():
        alive.expire()
        del alive
        time.sleep(seconds)


class Vault[Kept]:
    """A thing goes when it has lain unused, though nobody calls, or when newer ones need room."""

    def __init__(self, what: str, room: int, seconds: float, size: Callable[[Kept], int]) -> None:
        self._what, self._lock = what, threading.Lock()
        self._kept: TTLCache[str, Kept] = TTLCache(room, seconds, getsizeof=size)
        threading.Thread(target=_sweep, args=(weakref.ref(self), seconds / 20), daemon=True).start()

    def put(self, thing: Kept, token: str | None = None) -> str:
        token = token or secrets.token_urlsafe()
        with self._lock:
            self._kept[token] = thing
        return token

    def __getitem__(self, token: str) -> Kept:
        with self._lock:
            if (thing := self._kept.get(token)) is None:
                raise Expired(f"This {self._what} has expired. Choose it again to go on.")
            self._kept[token] = thing  # restarts its clock
        return thing

    def drop(self, token: str) -> None:
        with self._lock:
            self._kept.pop(token, None)

    def expire(self) -> None:
        with self._lock:
            self._kept.expire()
