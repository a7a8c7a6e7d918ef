import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from fasttopic.errors import InputError
from fasttopic.models.checks import check_counts

DENSE = np.array([[0, 2, 1], [0, 0, 0], [3, 0, 1]])
FORMATS = ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"]


def assert_canonical(counts, expected):
    assert_array_equal(counts.toarray(), expected)
    assert_array_equal(counts.indices, np.nonzero(expected)[1])
    arrays = counts.data, counts.indices, counts.indptr
    assert [array.dtype for array in arrays] == [np.float64, np.int32, np.int32]
    assert all(array.flags.c_contiguous and array.flags.writeable for array in arrays)


@pytest.mark.parametrize(
    "matrix",
    [
        DENSE.tolist(),
        np.asfortranarray(DENSE),
        sparse.csr_matrix(DENSE).todense(),
        *(DENSE.astype(dtype) for dtype in ("u1", "f2", "f4", ">i4")),
        *(sparse.csr_array(DENSE).asformat(name) for name in FORMATS),
        *(sparse.csr_matrix(DENSE).asformat(name) for name in FORMATS),
    ],
)
def test_every_kind_of_matrix_gives_the_same_counts(matrix):
    assert_canonical(check_counts(matrix, whole=True), DENSE)


@pytest.mark.parametrize("writeable", [True, False])
@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_repeats_zeros_and_disorder_are_mended_in_a_copy(index_type, writeable):
    data, indices = np.array([1.0, 0, 2, 4]), np.array([2, 1, 0, 2], index_type)
    matrix = sparse.csr_array((data, indices, np.array([0, 4], index_type)), shape=(1, 3))
    matrix.data.flags.writeable = matrix.indices.flags.writeable = writeable
    assert_canonical(check_counts(matrix), [[2, 0, 5]])
    assert (matrix.data.tolist(), matrix.indices.tolist()) == ([1, 0, 2, 4], [2, 1, 0, 2])


def test_repeats_of_a_narrow_type_do_not_wrap_around():
    matrix = sparse.coo_array((np.array([200, 200], np.uint8), ([0, 0], [0, 0])))
    assert_canonical(check_counts(matrix), [[400]])


@pytest.mark.parametrize(
    ("name", "array", "value"),
    [
        ("csr", "indices", 3),
        ("csr", "indices", -1),
        ("csr", "indptr", 9),
        ("csc", "indices", 99),
        ("coo", "col", 3),
        ("coo", "row", -2),
    ],
)
def test_indices_out_of_range_are_refused(name, array, value):
    matrix = sparse.csr_array(DENSE).asformat(name)
    getattr(matrix, array)[1] = value
    with pytest.raises(InputError, match="not a valid sparse matrix"):
        check_counts(matrix)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (["a text", "another"], "count_terms"),
        (None, "real numbers"),
        ([[1j]], "real numbers"),
        ([1, 2], "documents by words"),
        ([[]], "documents by words"),
        ([[1], [1, 2]], "differ in length"),
        (sparse.coo_array((10**12, 2)), "at most 2,147,483,647"),
    ],
)
def test_what_is_no_count_matrix_is_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        check_counts(matrix)
