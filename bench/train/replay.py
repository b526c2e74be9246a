"""Train on a prepared batch more than once: on a CPU the frozen backbone costs more than a step."""

from collections import deque
from collections.abc import Callable

import torch

SPACING = 24  # batches kept per reuse, so that repeats of one lie far apart


class Replay[Prepared]:
    """Every `reuse`th draw is new, and the rest are recent ones. A resumed run starts it empty."""

    def __init__(self, reuse: int, spacing: int = SPACING) -> None:
        self._reuse, self._draws = reuse, 0
        self._recent: deque[Prepared] = deque(maxlen=spacing * (reuse - 1) + 1)

    def draw(self, prepare: Callable[[], Prepared]) -> Prepared:
        is_due = self._draws % self._reuse == 0
        self._draws += 1
        if is_due:
            self._recent.append(prepare())
        return self._recent[-1 if is_due else int(torch.randint(len(self._recent), ()))]
