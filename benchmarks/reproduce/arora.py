"""Table 2 of Arora and Ravindran (2008)."""

import fasttopic as ft
from benchmarks.reproduce.study import format_interval, markdown, with_interval

#: The budget in words, and whether ROUGE removes stop words.
COLUMNS = ((200, False), (200, True), (400, False), (400, True))

#: ROUGE-1 recall and its 95% interval in each of COLUMNS.
PRINTED = {
    "Inference": (
        (0.55317, 0.53955, 0.56810),
        (0.45299, 0.43247, 0.47433),
        (0.61048, 0.59823, 0.62310),
        (0.50674, 0.49015, 0.52405),
    ),
    "Partial generative": (
        (0.55613, 0.54065, 0.57279),
        (0.45625, 0.43533, 0.47703),
        (0.60775, 0.59683, 0.61868),
        (0.50198, 0.48571, 0.51752),
    ),
    "Full generative": (
        (0.51993, 0.50508, 0.53587),
        (0.40549, 0.38382, 0.42837),
        (0.58037, 0.57036, 0.59153),
        (0.46232, 0.44650, 0.47856),
    ),
}
SYSTEMS = {
    "Inference": {"method": "lda-inference"},
    "Partial generative": {"method": "lda-partial"},
    "Full generative": {"method": "lda-full"},
    "Inference, K by corpus likelihood": {"method": "lda-inference", "choose_by": "corpus"},
    "Inference, P(D) from the model": {"method": "lda-inference", "document_weights": "model"},
    "Inference, plain sum (15)": {"method": "lda-inference", "form": "sum"},
    "Inference, product (1)": {"method": "lda-inference", "form": "product"},
    "Random sentences": {"method": "random"},
}

#: These are also run at twice the stated length, to see whether that explains the printed figures.
_DOUBLED = ("Inference", "Full generative")


def table_2(study):
    """The paper's rows, its variants, and what puts them to scale."""
    extracts = {words: study.clusters(2002, references=f"{words}e") for words in (200, 400)}
    runs = [(name, name, 1) for name in SYSTEMS]
    runs += [(f"{name}, twice as long", name, 2) for name in _DOUBLED]
    systems = {
        (label, words): {**SYSTEMS[name], "words": words * stretch, "overflow": "cut"}
        for label, name, stretch in runs
        for words in extracts
    }
    summaries = study.summarize(extracts[200], systems)

    rows = []
    for label, _, _ in runs:
        if label in PRINTED:
            rows.append([f"{label}: paper", *(format_interval(*x, 3) for x in PRINTED[label])])
        cells = [_recall(summaries[label, words], extracts[words], stop) for words, stop in COLUMNS]
        rows.append([label, *cells])
    agreement = [_agreement(extracts[words], stop) for words, stop in COLUMNS]
    rows.append(["One human extract against the other", *agreement])
    header = [f"{words}, stop words {'removed' if stop else 'kept'}" for words, stop in COLUMNS]
    return markdown(["System", *header], rows)


def _recall(summaries, references, remove_stop_words):
    """As section 6: stemmed ROUGE-1, and the mean of the scores against each extract."""
    options = {"combine": "average", "jackknife": False, "remove_stop_words": remove_stop_words}
    result = ft.evaluate({"system": summaries}, references, ["rouge1"], "duc", **options)
    return with_interval(result, "system", "rouge1", digits=3)


def _agreement(clusters, remove_stop_words):
    paired = [cluster for cluster in clusters if len(cluster.references) > 1]
    firsts = {cluster.id: cluster.references[0] for cluster in paired}
    others = {cluster.id: cluster.references[1:] for cluster in paired}
    return _recall(firsts, others, remove_stop_words)
