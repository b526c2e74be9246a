"""The picture files that are read and written, by their endings. This loads no library."""

from pathlib import Path

# fmt: off
RAW = (
    ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".iiq", ".kdc", ".mef", ".mos",
    ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw",
)
WRITABLE = (
    ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".avif", ".heic", ".heif", ".exr", ".hdr",
)
# fmt: on
READABLE = (*WRITABLE, ".hif", ".jfif", *RAW)
NAMES = "JPEG, PNG, TIFF, WebP, AVIF, HEIC, camera raw, EXR or HDR"
MAX_PIXELS = 140_000_000  # a 16k panorama fits
MAX_SIDE = 65_500
MAX_FILE_BYTES = 2_500_000_000  # above MAX_PIXELS of uncompressed floats


def check_size(height: int, width: int, name: object) -> None:
    if not 0 < height * width <= MAX_PIXELS or max(height, width) > MAX_SIDE:
        raise ValueError(
            f"{name} is {width} x {height}: it must have 1 to {MAX_PIXELS:,} pixels, "
            f"and no side over {MAX_SIDE:,}"
        )


def check_writable(path: Path, endings: tuple[str, ...] = WRITABLE) -> None:
    if path.suffix.lower() not in endings:
        raise ValueError(f"cannot write {path}: its name must end in one of {', '.join(endings)}")
