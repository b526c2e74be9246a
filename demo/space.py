"""The `relight-space` command, which assembles a Hugging Face Space."""

import shutil
from importlib import metadata, resources
from pathlib import Path
from typing import Annotated

import typer
import yaml

from unilight.commands import reporting, run

PACKAGES = ("demo", "relight", "unilight")
MODELS = {  # fetched when the Space is built, so that its first visitor need not wait
    "facebook/dinov2-small": "config.json,model.safetensors",
    "facebook/sam2.1-hiera-tiny": "config.json,model.safetensors",
}
TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
APP = '''"""Serve the demo on the cores that the Space has, which are fewer than its host's."""

import os

if __name__ == "__main__":
    os.environ.setdefault("OMP_NUM_THREADS", os.environ.get("CPU_CORES", "2"))

    from demo.app import launch
    from relight import Relighter

    # Spaces sets the address and the port, in GRADIO_SERVER_NAME and GRADIO_SERVER_PORT.
    launch(Relighter.load(), server_name=None)
'''
ABOUT = """
Place lights in a photo, switch its lamps, or relight it from words, another photo or an HDR map.
The server forgets what you upload after an hour without use.
"""


def _readme() -> str:
    settings = {
        "title": "Relight",
        "emoji": "💡",
        "colorFrom": "yellow",
        "colorTo": "gray",
        "short_description": "Place lights in a photo, and keep its own pixels",
        "sdk": "gradio",
        "sdk_version": metadata.version("gradio"),
        "python_version": "3.14",
        "app_file": "app.py",
        "suggested_hardware": "cpu-basic",
        "fullWidth": True,
        "models": [*MODELS, TEXT_MODEL],
        "preload_from_hub": [f"{name} {files}" for name, files in MODELS.items()],
    }
    return f"---\n{yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)}---\n{ABOUT}"


def _requirements() -> str:
    """Gradio comes by `sdk_version`."""
    needs = [each for each in metadata.requires("relight") or [] if "extra ==" not in each]
    return "".join(f"{each}\n" for each in needs if not each.startswith("gradio"))


def assemble(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
) -> None:
    """Assemble a Hugging Face Space of the demo, for CPU hardware."""
    with reporting():
        if folder.exists() and any(folder.iterdir()):
            raise FileExistsError(f"{folder} is not empty: choose a new folder")
        folder.mkdir(parents=True, exist_ok=True)
        skipped = shutil.ignore_patterns("__pycache__", ".*")
        for name in PACKAGES:
            shutil.copytree(str(resources.files(name)), folder / name, ignore=skipped)
        files = {"README.md": _readme(), "requirements.txt": _requirements(), "app.py": APP}
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    typer.echo(f"Upload it with: hf upload YOUR_NAME/relight {folder} . --repo-type space")


def main() -> None:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(assemble)
    run(app)
