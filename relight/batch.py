"""Which photos a command reads, and where each result goes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from unilight.formats import READABLE, WRITABLE, check_writable

DEVELOPED = ".tif"  # for a file of a kind that cannot be written, such as a raw one


def _photos(sources: list[Path]) -> Iterator[Path]:
    """A folder stands for the pictures in it, but for hidden ones."""
    for source in sources:
        if not source.is_dir():
            yield source
            continue
        files = (each for each in source.iterdir() if each.suffix.lower() in READABLE)
        found = sorted(each for each in files if each.is_file() and not each.name.startswith("."))
        if not found:
            raise ValueError(f"{source} holds no photos")
        yield from found


def _key(name: str) -> str:
    """The same for names that some file system takes for one."""
    return normalize("NFC", name).casefold()


def _names(photos: list[Path], ending: str | None) -> list[str]:
    """A photo whose ending changes keeps the old one in its name, if it needs that to differ."""
    endings = [
        ending or (photo.suffix if photo.suffix.lower() in WRITABLE else DEVELOPED)
        for photo in photos
    ]
    pairs = list(zip(photos, endings, strict=True))
    counts = Counter(_key(photo.stem + new) for photo, new in pairs)
    return [
        (photo.name if counts[_key(photo.stem + new)] > 1 and new != photo.suffix else photo.stem)
        + new
        for photo, new in pairs
    ]


def planned(sources: list[Path], output: str, ending: str | None) -> list[tuple[Path, Path]]:
    """Each photo with its target. No two share one, and none is another photo."""
    photos, place = list(_photos(sources)), Path(output)
    is_many = len(sources) > 1 or sources[0].is_dir()
    if not (is_many or place.is_dir() or output.endswith(("/", "\\"))):
        check_writable(place, (ending,) if ending == ".exr" else WRITABLE)
        if ending and _key(place.suffix) != ending:
            raise ValueError(f"-o {output} does not end in {ending}, as --format asks")
        return [(photos[0], place)]
    if place.is_file() or (place.suffix.lower() in WRITABLE and not place.is_dir()):
        raise ValueError(f"-o {output}: several photos need a folder")
    targets, taken = [place / name for name in _names(photos, ending)], dict[str, Path]()
    inputs = {photo.resolve() for photo in photos}
    for photo, target in zip(photos, targets, strict=True):
        check_writable(target)
        if _key(target.name) in taken:
            raise ValueError(
                f"{taken[_key(target.name)]} and {photo} would both be written to {target}"
            )
        if target.resolve() in inputs - {photo.resolve()}:
            raise ValueError(f"{photo} would be written over another photo, {target}")
        taken[_key(target.name)] = photo
    return list(zip(photos, targets, strict=True))


def check_free(target: Path, overwrite: bool) -> None:
    if not overwrite and (target.exists() or target.is_symlink()):
        raise FileExistsError(f"{target} exists: pass --overwrite to replace it")
