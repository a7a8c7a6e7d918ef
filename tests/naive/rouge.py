"""ROUGE's counts straight from their definitions. A text is a list of lines of tokens."""

from collections import Counter


def flatten(text):
    return [token for line in text for token in line]


def shared(reference_units, summary_units):
    hits = Counter(reference_units) & Counter(summary_units)
    return hits.total(), len(reference_units), len(summary_units)


def ngrams(text, n):
    tokens = flatten(text)
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def skip_bigrams(text, gap, with_unigrams):
    tokens = flatten(text)
    positions = range(len(tokens))
    pairs = [(tokens[i], tokens[j]) for i in positions for j in positions if 0 < j - i <= gap + 1]
    return pairs + (tokens[:-1] if with_unigrams else [])


def weighted_table(reference, summary, exponent):
    """Lin's table; with an exponent of 1 it is that of the plain LCS."""
    score, run = Counter(), Counter()
    for i, x in enumerate(reference):
        for j, y in enumerate(summary):
            if x == y:
                k = run[i - 1, j - 1]
                score[i, j] = score[i - 1, j - 1] + (k + 1) ** exponent - k**exponent
                run[i, j] = k + 1
            else:
                score[i, j] = max(score[i - 1, j], score[i, j - 1])
    return score


def whole_lcs(reference, summary, exponent=1):
    x, y = flatten(reference), flatten(summary)
    hits = weighted_table(x, y, exponent)[len(x) - 1, len(y) - 1]
    return hits, len(x) ** exponent, len(y) ** exponent


def union_positions(line, summary, exponent):
    positions = set()
    for other in summary:
        table = weighted_table(line, other, exponent)
        i, j = len(line) - 1, len(other) - 1
        while i >= 0 and j >= 0:
            if line[i] == other[j]:
                positions.add(i)
                i, j = i - 1, j - 1
            elif table[i - 1, j] >= table[i, j - 1]:
                i -= 1
            else:
                j -= 1
    return positions


def union_lcs(reference, summary):
    union = [line[i] for line in reference for i in union_positions(line, summary, 1)]
    return shared(union, flatten(summary))[0], len(flatten(reference)), len(flatten(summary))


def union_runs(reference, summary, exponent):
    unused = Counter(flatten(summary))
    hits = 0
    for line in reference:
        positions, run = union_positions(line, summary, exponent), 0
        for i in sorted(positions):
            if unused[line[i]]:
                unused[line[i]] -= 1
                run += 1
                if i + 1 not in positions:
                    hits, run = hits + run**exponent, 0
    in_reference = sum(len(line) ** exponent for line in reference)
    return hits, in_reference, len(flatten(summary)) ** exponent


def combine(counts, way, jackknife):
    """Precision, recall and F from each reference's (hits, in reference, in summary)."""
    if jackknife and len(counts) > 1:
        return mean([combine(counts[:i] + counts[i + 1 :], way, False) for i in range(len(counts))])
    if way == "pooled":
        return ratios(*map(sum, zip(*counts, strict=True)))
    scores = [ratios(*row) for row in counts]
    return mean(scores) if way == "average" else max(scores, key=lambda score: score[1])


def ratios(hits, in_reference, in_summary):
    if not hits:
        return 0, 0, 0
    return hits / in_summary, hits / in_reference, 2 * hits / (in_reference + in_summary)


def mean(rows):
    return tuple(sum(column) / len(rows) for column in zip(*rows, strict=True))
