"""Greedy coverage that recomputes the whole objective for every candidate."""


def worth(counts, values, decays, bonuses, picks):
    totals = counts[picks].sum(axis=0)
    return sum(bonuses[pick] for pick in picks) + sum(
        value * decay**occurrence
        for value, decay, total in zip(values, decays, totals, strict=True)
        for occurrence in range(total)
    )


def are_repeats(first, second):
    """Of two sets of terms."""
    shared = len(first & second)
    alike = shared > 0 and 2 * shared >= 0.8 * (len(first) + len(second))
    return alike or (shared >= 6 and shared >= 0.7 * min(len(first), len(second)))


def rates(counts, n_terms, values, decays, bonuses, costs, picks, budget):
    """The gain per cost of each sentence that may come after `picks`."""
    terms = [set(row[:n_terms].nonzero()[0]) for row in counts]
    so_far = worth(counts, values, decays, bonuses, picks)
    return {
        sentence: (worth(counts, values, decays, bonuses, [*picks, sentence]) - so_far) / cost
        for sentence, cost in enumerate(costs)
        if sentence not in picks
        and cost + costs[picks].sum() <= budget
        and not any(are_repeats(terms[sentence], terms[pick]) for pick in picks)
    }
