import numpy as np
import pytest
from scipy.sparse import csr_array

from fasttopic.kernels.coverage import NEARLY_BEST, Candidates, Likeness
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.coverage.search import NOTHING, Search
from tests.naive import coverage as naive

N_TERMS, BUDGET = 14, 40


def random_problem(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.5, (25, 30)).astype(np.int32)
    counts[-3:] = counts[:3]
    weights = rng.random(30), rng.random(30), rng.random(25)
    costs = rng.integers(3, 15, 25)
    rows = csr_array(counts)
    n_terms = np.count_nonzero(counts[:, :N_TERMS], axis=1).astype(np.int32)
    candidates = Candidates(rows.indptr, rows.indices, rows.data, n_terms, *weights)
    likeness = Likeness(np.arange(25), np.zeros(25), np.arange(25))
    bounds = counts @ weights[0] + weights[2]
    search = Search(
        candidates, likeness, Selection(costs, BUDGET, False), costs.astype(float), bounds
    )
    return search, counts, weights, costs


@pytest.mark.parametrize("seed", range(8))
def test_each_pick_is_nearly_the_best_until_nothing_fits(seed):
    search, counts, weights, costs = random_problem(seed)
    picks, gains = search.extend(NOTHING.picks, np.ones(25, bool))
    picks = picks.tolist()
    for place, pick in enumerate(picks):
        rates = naive.rates(counts, N_TERMS, *weights, costs, picks[:place], BUDGET)
        assert gains[place] / costs[pick] == pytest.approx(rates[pick])
        assert rates[pick] >= NEARLY_BEST * max(rates.values()) - 1e-12
    assert not naive.rates(counts, N_TERMS, *weights, costs, picks, BUDGET)


def test_swaps_keep_the_budget_never_lose_and_sometimes_gain():
    improvements = []
    for seed in range(20):
        search, counts, weights, costs = random_problem(seed)
        greedy = search.extend(NOTHING.picks, np.ones(25, bool))
        swapped = search.swap(greedy, np.ones(25, bool))
        assert costs[swapped.picks].sum() <= BUDGET
        before, after = (naive.worth(counts, *weights, c.picks) for c in (greedy, swapped))
        improvements.append(after - before)
    assert min(improvements) > -1e-9
    assert max(improvements) > 0.1
