import numpy as np
import pytest

from fasttopic.kernels import similarity
from tests.naive import similarity as naive


@pytest.mark.parametrize("name", ["jensen_shannon", "symmetric_kl", "cosine"])
@pytest.mark.parametrize("concentration", [0.02, 5])
def test_measure_agrees_with_its_equation(name, concentration):
    rng = np.random.default_rng(0)
    vectors, targets = (
        rng.dirichlet(np.full(21, concentration), n).astype(np.float32) for n in (40, 3)
    )
    rows = rng.integers(3, size=40)
    pairs = zip(vectors.tolist(), targets[rows].tolist(), strict=True)
    expected = [getattr(naive, name)(*pair) for pair in pairs]
    assert getattr(similarity, name)(vectors, targets, rows) == pytest.approx(
        expected, rel=1e-4, abs=1e-5
    )


def test_rounding_noise_has_no_direction():
    vectors = np.array([[0, 0], [1e-30, 1e-30]], np.float32)
    cosines = similarity.cosine(vectors, np.ones((1, 2), np.float32), np.zeros(2, np.int64))
    assert cosines.tolist() == [0, 0]
