"""The outline of sky and far scenery, from readings with known faults."""

from itertools import product

import pytest
import torch
from test_hints import SIDE
from test_repairs import COLUMN, ONES, reading

from relight.distance import far_scenery
from relight.graph_cut import cheapest_region

ROW = COLUMN.mT
NEAR = COLUMN < 64
PHOTO = torch.where(NEAR, 0.1, 0.7).expand(-1, 3, -1, -1)
FEATURES = torch.cat([NEAR, ~NEAR] * 8, 1)[..., ::16, ::16].float()


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_is_the_best_of_all_regions(seed):
    generator = torch.Generator().manual_seed(seed)
    gain, across, down = (
        torch.randint(low, 6, shape, generator=generator).float()
        for low, shape in ((-6, (3, 4)), (0, (3, 3)), (0, (2, 4)))
    )

    def worth(regions):
        outline = [across * regions.diff(dim=-1).abs(), down * regions.diff(dim=-2).abs()]
        return (gain * regions).sum((-2, -1)) - sum(part.sum((-2, -1)) for part in outline)

    every = torch.tensor([*product((0.0, 1.0), repeat=12)]).view(-1, 3, 4)
    assert worth(cheapest_region(gain, across, down).float()) == worth(every).max()


def test_a_doubtful_patch_joins_the_sky_around_it_but_the_subject_does_not():
    patch = ((COLUMN - 130).abs() < 25) & ((ROW - 60).abs() < 25)
    sky = far_scenery(reading(3.0 * ~NEAR, torch.where(NEAR | patch, -4.0, 7.0)), PHOTO, FEATURES)
    assert torch.equal(sky, (~NEAR).float())


def test_sky_spreads_over_its_own_colour_and_no_further():
    sky = far_scenery(reading(3.0 * ~NEAR, torch.where(COLUMN < 69, -3.0, 8.0)), PHOTO, FEATURES)
    assert torch.equal(sky, (~NEAR).float())


def test_doubtful_sky_counts_only_where_it_joins_sure_sky():
    logit = -6 * ONES
    logit[..., 90:120, 90:120] = 2
    wall = PHOTO[..., -1:].expand(-1, -1, -1, SIDE)
    assert not far_scenery(reading(0 * ONES, logit), wall, FEATURES).any()
    logit[..., :30, :], logit[..., 30:40, :] = 9, 2
    photo, relief = torch.where(ROW < 40, wall, 0.1), 3.0 * (ROW < 40)
    sky = far_scenery(reading(relief, logit), photo, FEATURES)[0, 0]
    assert (sky[:40] == 1).all() and not sky[40:].any()


def test_light_fades_gradually_where_nothing_parts_near_from_far():
    sky = far_scenery(reading(2 * ONES, (COLUMN - 85) / 20), PHOTO, FEATURES)[0, 0, 96]
    assert sky[0] == 0 and sky[-1] == 1 and sky.diff().abs().max() < 0.15
