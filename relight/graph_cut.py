"""Split a picture in two along its own edges, by a minimum cut."""

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from torch import Tensor

STEPS = 16  # to a unit of cost, since capacities are whole numbers


def cheapest_region(gain: Tensor, across: Tensor, down: Tensor) -> Tensor:
    """The pixels of one picture with the most `gain`, less the cost of their outline.

    `across` and `down` are the costs of parting each pixel from its right and lower neighbour.
    """
    own, *links = ((STEPS * part).round().int().cpu().numpy() for part in (gain, across, down))
    pixels = np.arange(own.size).reshape(own.shape)
    inside, outside = own.size, own.size + 1
    pairs = [(pixels[..., 1:], pixels[..., :-1]), (pixels[..., 1:, :], pixels[..., :-1, :])]
    edges = [
        *((a, b, cost) for (a, b), cost in zip(pairs, links, strict=True)),
        *((b, a, cost) for (a, b), cost in zip(pairs, links, strict=True)),
        (np.full_like(pixels, inside), pixels, own.clip(0)),
        (pixels, np.full_like(pixels, outside), (-own).clip(0)),
    ]
    starts, ends, costs = (np.concatenate(parts, None) for parts in zip(*edges, strict=True))
    graph = coo_array((costs, (starts, ends)), (outside + 1, outside + 1)).tocsr()
    spare = (graph - maximum_flow(graph, inside, outside).flow) > 0
    reached = breadth_first_order(spare, inside, return_predecessors=False)
    return torch.from_numpy(np.isin(pixels, reached)).to(gain.device)
