import pytest
import skimage.data


@pytest.fixture(scope="session")
def portrait():
    return skimage.data.astronaut()[:300, 70:380]


@pytest.fixture(scope="session")
def scene(relighter, portrait):
    return relighter.open(portrait)
