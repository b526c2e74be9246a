"""Pictures inside a JSON reply."""

import base64
import io

from PIL import Image


def data_url(data: bytes, kind: str = "jpeg") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def jpeg_url(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92, subsampling=0)
    return data_url(file.getvalue())
