"""Blender's side of `studio`: calls come on standard input, and None starts a new scene."""

import os
import pickle
import sys
import traceback
from contextlib import suppress


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Blender reports every file it touches
    from bench.render.blender import Scene

    requests, scene = pickle.Unpickler(sys.stdin.buffer), Scene.__new__(Scene)
    while True:
        if (request := requests.load()) is None:
            requests = pickle.Unpickler(sys.stdin.buffer)
        reply: tuple[object, str | None]
        try:
            reply = request and getattr(scene, request[0])(*request[1]), None
        except Exception:
            reply = None, traceback.format_exc()
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        main()
