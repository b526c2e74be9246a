"""Pretrained models by name. They are fetched once, and the network is never asked again."""

from collections.abc import Callable
from contextlib import suppress


def pretrained[Model](load: Callable[..., Model], name: str) -> Model:
    """`load` takes the name and `local_files_only`, as `from_pretrained` does."""
    from transformers import logging

    logging.disable_progress_bar()
    with suppress(OSError):
        return load(name, local_files_only=True)
    try:
        return load(name, local_files_only=False)
    except (OSError, RuntimeError) as error:
        raise OSError(
            f"cannot download {name} from huggingface.co. Check the connection, and that "
            f"HF_HUB_OFFLINE is not set. Or run `hf download {name}` on a connected computer, and "
            "copy its ~/.cache/huggingface folder here."
        ) from error
