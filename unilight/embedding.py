"""A light as the model sees it."""

from dataclasses import dataclass, field

import numpy as np
import torch

from unilight.harmonics import main_direction


@dataclass(frozen=True, eq=False)
class Embedding:
    tokens: np.ndarray = field(repr=False)  # 8 x 512
    sh: np.ndarray = field(repr=False)  # 16 x 3, for a mean radiance of about 1

    @property
    def direction(self) -> np.ndarray:
        """The unit vector toward the main light."""
        return main_direction(torch.from_numpy(self.sh)).numpy()

    def similarity(self, other: Embedding) -> float:
        """The cosine between two lights' tokens, from -1 to 1."""
        a, b = self.tokens.ravel(), other.tokens.ravel()
        return float(np.clip(a @ b / np.linalg.norm(a) / np.linalg.norm(b), -1, 1))
