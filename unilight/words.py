"""A description of a light, checked without loading any model."""

import unicodedata

MAX_CHARACTERS = 1000


def clean_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the text has {len(text):,} characters: the limit is {MAX_CHARACTERS:,}")
    words = unicodedata.normalize("NFKC", text.encode(errors="ignore").decode()).split()
    if not any(map(str.isalnum, "".join(words))):
        raise ValueError('the text has no words: describe a light, as in "low sun from the left"')
    return " ".join(words)
