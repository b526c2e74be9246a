"""Descriptions by a vision-language model, which is told where the map's lights are."""

from typing import Any

from torch import Tensor
from torchvision.transforms.functional import to_pil_image

from bench.embedding.facts import Facts
from unilight.modalities import display_of
from unilight.words import MAX_CHARACTERS

REQUEST = """The first picture is a photograph. The second is the whole sphere around its camera, \
with the photograph's direction in the middle. These are measured, in degrees to the right of that \
direction and above the horizon:
{lights}
In under 100 words, tell a photographer how the photograph is lit: from where as the camera sees \
it, how high, in what colour, how hard and how bright. Leave out what it shows."""


def request_for(facts: Facts) -> str:
    lights = [("the main light", facts.main, facts.colour)]
    lights += [("another light", bearing, colour) for bearing, colour in facts.others]
    return REQUEST.format(
        lights="\n".join(
            f"- {name}, {colour}: {bearing.azimuth:.0f} right, {bearing.elevation:.0f} up"
            for name, bearing, colour in lights
        )
    )


def caption(model: Any, image: Tensor, envmap: Tensor, facts: Facts) -> str:
    """`model` is an image-text-to-text pipeline of transformers."""
    pictures = display_of("image", image), display_of("envmap", envmap)
    content = [{"type": "image", "image": to_pil_image(each[0])} for each in pictures]
    content.append({"type": "text", "text": request_for(facts)})
    chat = [{"role": "user", "content": content}]
    answer = model(text=chat, max_new_tokens=160, return_full_text=False)
    return answer[0]["generated_text"].strip()[:MAX_CHARACTERS]
