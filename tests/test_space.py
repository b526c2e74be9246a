import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from relight import space
from relight.geometry import centred


def test_default_camera():
    assert space.camera_distance(space.DEFAULT_FOV_DEGREES) == pytest.approx(2.778, abs=1e-3)
    assert space.unproject(0, 0, 0, space.frame_extent(300, 400), 2.778) == (-1, 0.75, 0)


@given(st.floats(-1, 2), st.floats(-1, 2), st.floats(-10, 2))
def test_projection_round_trips(u, v, z):
    point = space.unproject(u, v, z, (0.6, 1), 2.778)
    assert space.project(point, (0.6, 1), 2.778) == pytest.approx((u, v), abs=1e-9)


@given(st.integers(0, 1000))
def test_renderer_and_model_agree_on_the_subject(seed):
    rng = np.random.default_rng(seed)
    depth, sky = rng.uniform(1, 2, (40, 60)), rng.random((40, 60)) < rng.uniform(0, 0.7)
    relative = centred(
        *(torch.tensor(x, dtype=float)[None, None] for x in (np.log(depth), sky))
    ).exp()
    assert relative[0, 0].numpy() == pytest.approx(
        depth / space.subject_depth(depth, sky), rel=0.02
    )
