"""Where models run, and in which precision."""

import torch


def pick_device(name: str) -> torch.device:
    """The device called `name`. "auto" takes CUDA or MPS where present, and the CPU otherwise."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    present = ["cpu", accelerator.type] if accelerator else ["cpu"]
    if name == "auto":
        return torch.device(present[-1])
    if name.partition(":")[0] not in present:
        raise ValueError(f"device {name!r} is not available: use {', '.join(present)} or auto")
    return torch.device(name)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively, which is several times faster."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def fast_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, fast_dtype(device) == torch.bfloat16)
