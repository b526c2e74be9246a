"""What one visitor may ask, and what all of them together may make the server hold."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_UPLOAD_MB = 700  # a 16-bit TIFF of 100 megapixels fits
MAX_REQUEST_MB = 16
MAX_LIGHTS = 8
MAX_LAMPS = 8
MAX_STEPS = 20
MAX_MASK_CHARACTERS = 1_500_000
MAX_LAYERED_PIXELS = 26_000_000
FRAMES, FRAME_SIDE = 48, 960

IDLE_SECONDS, DOWNLOAD_SECONDS = 3600, 600
PHOTO_BYTES, REFERENCE_BYTES, DOWNLOAD_BYTES = 5_000_000_000, 500_000_000, 4_000_000_000


class Workers:
    """A few threads with a short line before them, which bounds the memory of work in hand."""

    def __init__(self, threads: int, line: int) -> None:
        self._pool, self._places = ThreadPoolExecutor(threads), threading.Semaphore(threads + line)

    def run[Result](self, work: Callable[[], Result]) -> Result:
        if not self._places.acquire(blocking=False):
            raise ValueError("The server is busy with other visitors. Try again in a minute.")
        try:
            return self._pool.submit(work).result()
        finally:
            self._places.release()


class BodyLimits:
    """Refuses a request that is too long before reading it."""

    def __init__(self, app: ASGIApp) -> None:
        self._upload, self._other = (
            RequestBodyLimitMiddleware(app, megabytes * 2**20)
            for megabytes in (MAX_UPLOAD_MB + 1, MAX_REQUEST_MB)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_upload = scope.get("path", "").endswith("/upload")
        await (self._upload if is_upload else self._other)(scope, receive, send)
