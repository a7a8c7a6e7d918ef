"""The baselines beside the package's own methods, all with their defaults."""

from benchmarks.reproduce.study import METRICS, all_metrics, markdown, score_as_nist

METHODS = (
    *("lead", "random", "sumbasic", "textrank", "klsum", "lexrank"),
    *("lsi", "plsa", "oracle"),
)


def table(study):
    """Whole sentences and at most 250 words."""
    systems = {method: {"method": method} for method in METHODS}
    rows = []
    for year in (2006, 2007):
        clusters = study.clusters(year)
        result = score_as_nist(study.summarize(clusters, systems), clusters)
        rows += [[year, f"`{method}`", *all_metrics(result, method)] for method in METHODS]
    return markdown(["DUC", "Method", *METRICS.values()], rows)
