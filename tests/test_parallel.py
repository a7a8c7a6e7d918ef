import pytest

from fasttopic.parallel import count_jobs, run_side_by_side


def count_to(n):
    for _ in range(n):
        yield 1
    return n


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_results_keep_their_order_and_progress_reaches_the_total(n_jobs):
    reports = []
    tasks = [count_to(n) for n in (5, 0, 2)]
    results = run_side_by_side(tasks, n_jobs, total=7, progress=lambda *pair: reports.append(pair))
    assert results == [5, 0, 2]
    assert reports == [(done, 7) for done in range(1, 8)]


def test_an_error_stops_the_other_tasks():
    def fail():
        yield 1
        raise ArithmeticError

    with pytest.raises(ArithmeticError):
        run_side_by_side([count_to(10**12), fail()], 2)


def test_negative_numbers_of_jobs_count_back_from_every_core():
    assert count_jobs(-2) == max(count_jobs(-1) - 1, 1)
    assert count_jobs(-4096) == 1
