"""The experiments of Hennig (2009)."""

from benchmarks.reproduce.study import (
    METRICS,
    all_metrics,
    difference,
    markdown,
    score_as_nist,
    with_interval,
)
from fasttopic.corpus.nist import read_peers

#: The systems of Table 1, each with the number of topics that the paper found best.
SYSTEMS = {
    "PLSA-JS": {"method": "plsa", "similarity": "js", "n_topics": 192},
    "PLSA-KL": {"method": "plsa", "similarity": "kl", "n_topics": 256},
    "PLSA-COS": {"method": "plsa", "similarity": "cosine", "n_topics": 256},
    "LSI": {"method": "lsi", "n_topics": 128},
    "Lead": {"method": "lead"},
}
PRINTED = {
    2006: {
        "PLSA-JS": (".4328", ".0970", ".1557"),
        "PLSA-KL": (".4296", ".0947", ".1547"),
        "PLSA-COS": (".4244", ".0959", ".1541"),
        "LSI": (".4216", ".0888", ".1494"),
        "Lead": (".3022", ".0495", ".0979"),
        "Peer 24": (".4098", ".0951", ".1546"),
    },
    2007: {},
}
#: NIST's lead baseline, and the entrant with the best ROUGE-2.
PEERS = {2006: ("1", "24"), 2007: ("1", "15")}
TOPIC_COUNTS = (8, 16, 32, 64, 128, 192, 256)

_RULES = ("finish", "cut")
_AS_THE_PAPER = "PLSA-JS, Punkt and Porter"


def table_1(study, year):
    """Every system under both overflow rules, then the paired tests behind the paper's claims."""
    clusters = study.clusters(year)
    summaries = study.summarize(clusters, _under_both_rules(SYSTEMS))
    as_the_paper = _under_both_rules({_AS_THE_PAPER: SYSTEMS["PLSA-JS"]})
    summaries |= study.summarize(clusters, as_the_paper, splitter="punkt", stemmer="porter")
    peers = _read_peers(study, year)
    result = score_as_nist(summaries | peers, clusters)

    rows = []
    for name in [*SYSTEMS, _AS_THE_PAPER, *peers]:
        if name in PRINTED[year]:
            rows.append([name, "paper", *PRINTED[year][name]])
        runs = {"as submitted": name} if name in peers else {r: f"{name}, {r}" for r in _RULES}
        rows += [[name, run, *all_metrics(result, system)] for run, system in runs.items()]
    rivals = ["PLSA-KL, cut", "PLSA-COS, cut", "LSI, cut", *list(peers)[1:]]
    tests = [
        [rival, *(difference(result, "PLSA-JS, cut", rival, metric) for metric in METRICS)]
        for rival in rivals
    ]
    scores = markdown(["System", "Run", *METRICS.values()], rows)
    return f"{scores}\n\n{markdown(['PLSA-JS, cut, minus', *METRICS.values()], tests)}"


def curve_over_topics(study):
    """ROUGE-2 on DUC 2006 for each number of topics (section 4.3)."""
    clusters = study.clusters(2006)
    names = [name for name, options in SYSTEMS.items() if "n_topics" in options]
    systems = {
        f"{name} {k}": {**SYSTEMS[name], "n_topics": k, "overflow": "finish"}
        for k in TOPIC_COUNTS
        for name in names
    }
    result = score_as_nist(study.summarize(clusters, systems), clusters)
    rows = [
        [k, *(with_interval(result, f"{name} {k}", "rouge2") for name in names)]
        for k in TOPIC_COUNTS
    ]
    return markdown(["K", *names], rows)


def effect_of_ngrams(study):
    """PLSA-JS with longer terms, which the paper's conclusion proposes."""
    lengths = {"words": 1, "and bigrams": 2, "and trigrams": 3}
    systems = {
        name: {**SYSTEMS["PLSA-JS"], "ngrams": n, "overflow": "finish"}
        for name, n in lengths.items()
    }
    rows = []
    for year in (2006, 2007):
        clusters = study.clusters(year)
        result = score_as_nist(study.summarize(clusters, systems), clusters)
        for name in systems:
            change = "" if name == "words" else difference(result, name, "words", "rouge2")
            rows.append([year, name, *all_metrics(result, name), change])
    return markdown(["DUC", "Terms", *METRICS.values(), "ROUGE-2 minus words'"], rows)


def _under_both_rules(systems):
    return {
        f"{name}, {rule}": {**options, "overflow": rule}
        for name, options in systems.items()
        for rule in _RULES
    }


def _read_peers(study, year):
    """The entrants' summaries, if the folder has NIST's results too."""
    folder = next((study.duc / f"duc{year}").glob("**/ROUGE/peers"), None)
    if folder is None:
        return {}
    submitted = read_peers(folder)
    return {f"Peer {number}": submitted[number] for number in PEERS[year]}
