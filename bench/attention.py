"""Attention for training on short sequences."""

from contextlib import AbstractContextManager, nullcontext

import torch
from accelerate import Accelerator
from torch.nn.attention import SDPBackend, sdpa_kernel


def short_attention(accelerator: Accelerator) -> AbstractContextManager[object]:
    """On a CPU the fused kernel's bfloat16 gradient is five times slower than plain products."""
    if accelerator.device.type != "cpu" or accelerator.mixed_precision != "bf16":
        return nullcontext()
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)  # which the CPU obeys too
    return sdpa_kernel(SDPBackend.MATH)
