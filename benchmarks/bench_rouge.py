"""ROUGE from raw strings, beside rouge-score-rs and rouge-score.

They give the same numbers, except in Cyrillic: there rouge-score-rs keeps "1,200" as one token.
"""

import json
import os
import random
import string
import subprocess
import sys
from functools import partial

import pytest

import fasttopic as ft
from fasttopic.corpus.nist import read_peers

os.environ["RAYON_NUM_THREADS"] = "1"  # read by rouge-score-rs when it first scores a batch

METRICS = ["rouge1", "rouge2", "rougeLsum"]
CONTENDERS = ["fasttopic", "rouge-score-rs"]


@pytest.fixture(scope="module")
def systems(duc, clusters):
    """DUC 2006's 35 systems on 50 clusters, each summary with its cluster's four references."""
    if duc is not None:
        peers = read_peers(next((duc / "duc2006").rglob("ROUGE/peers")))
        return [
            (summaries[cluster.id], cluster.references)
            for system, summaries in peers.items()
            if system.isdigit()
            for cluster in clusters(2006)
        ]
    rng = random.Random(0)
    pools = [
        (" ".join(document.text for document in cluster.documents).split("."), cluster.references)
        for cluster in clusters(2006)
    ]
    return [
        ("\n".join(sentence.strip() for sentence in rng.sample(pool, 12)), references)
        for _ in range(35)
        for pool, references in pools
    ]


@pytest.fixture(scope="module")
def short_pairs(clusters):
    """10,000 pairs of 20 words each, cut from the documents. No stretch of text is used twice."""
    words = [
        word
        for cluster in clusters(2006)
        for document in cluster.documents
        for word in document.text.split()
    ]
    texts = [" ".join(words[start : start + 20]) for start in range(0, 400_000, 20)]
    return [
        (summary, [reference]) for summary, reference in zip(texts[::2], texts[1::2], strict=True)
    ]


def make_scorer(contender, stem=True):
    package = pytest.importorskip(f"{contender.replace('-', '_')}.rouge_scorer")
    return package.RougeScorer(METRICS, use_stemmer=stem)


def in_one_call(contender, pairs, stem=True):
    """A function that scores all of `pairs` by the contender's fastest route."""
    summaries, references = zip(*pairs, strict=True)
    if contender == "fasttopic":
        return partial(ft.rouge_many, summaries, references, METRICS, "rouge-score", stem=stem)
    if contender == "rouge-score-rs" and all(len(texts) == 1 for texts in references):
        scorer, targets = make_scorer(contender, stem), [texts[0] for texts in references]
        return lambda: scorer.score_batch(targets, summaries)
    return one_by_one(contender, pairs, stem)


def one_by_one(contender, pairs, stem=True):
    """A function that scores `pairs` with a call for each summary."""
    if contender == "fasttopic":
        return lambda: [ft.rouge(*pair, METRICS, "rouge-score", stem=stem) for pair in pairs]
    scorer = make_scorer(contender, stem)
    return lambda: [scorer.score_multi(references, summary) for summary, references in pairs]


def mean_f(results):
    return f"ROUGE-2 F {sum(result['rouge2'].fmeasure for result in results) / len(results):.6f}"


@pytest.mark.parametrize("contender", CONTENDERS)
def test_duc_systems(race, systems, contender):
    task = "ROUGE-1, -2 and -Lsum, stemmed: 35 systems, 50 clusters, 4 references"
    race(task, contender, in_one_call(contender, systems), quality=mean_f)


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize("stem", [True, False], ids=["stemmed", "unstemmed"])
def test_short_pairs(race, short_pairs, contender, stem):
    task = f"ROUGE-1, -2 and -Lsum, {'stemmed' if stem else 'unstemmed'}: 10,000 pairs of 20 words"
    race(task, contender, in_one_call(contender, short_pairs, stem), rounds=5, quality=mean_f)


@pytest.mark.parametrize("contender", [*CONTENDERS, "rouge-score"])
def test_a_call_for_each_summary(race, systems, contender):
    task = "ROUGE-1, -2 and -Lsum, stemmed: one system, a call for each of 50 summaries"
    rounds = 1 if contender == "rouge-score" else 5
    function = one_by_one(contender, systems[:50])
    race(task, contender, function, rounds=rounds, warm_up=rounds > 1, quality=mean_f)


@pytest.mark.parametrize("contender", [*CONTENDERS, "rouge-score"])
def test_a_call_for_each_short_pair(race, short_pairs, contender):
    task = "ROUGE-1, -2 and -Lsum, stemmed: a call for each of 1,000 pairs of 20 words"
    race(task, contender, one_by_one(contender, short_pairs[:1000]), quality=mean_f)


@pytest.mark.parametrize("contender", CONTENDERS)
def test_short_pairs_in_cyrillic(race, short_pairs, contender):
    letters = str.maketrans(string.ascii_lowercase, "абцдефгхийклмнопщрстувшжыз")
    summaries = [summary.lower().translate(letters) for summary, _ in short_pairs]
    references = [reference.lower().translate(letters) for _, [reference] in short_pairs]
    if contender == "fasttopic":
        score = partial(ft.rouge_many, summaries, references, METRICS, stem=False)
    else:
        package = pytest.importorskip("rouge_score_rs")
        scorer = package.RougeScorer(METRICS, tokenizer=package.tokenizers.UnicodeTokenizer())
        score = partial(scorer.score_batch, references, summaries)
    task = "ROUGE-1, -2 and -Lsum, Unicode tokens: 10,000 pairs of 20 words in Cyrillic"
    race(task, contender, score, quality=mean_f)


def test_nist_protocol(race, systems):
    summaries, references = zip(*systems, strict=True)
    metrics = ["rouge1", "rouge2", "rouge3", "rouge4", "rougeLsum", "rougeW1.2", "rougeSU4"]
    score = partial(ft.rouge_many, summaries, references, metrics, "duc", jackknife=True)
    task = "NIST's seven ROUGE metrics, jackknifed: 35 systems, 50 clusters, 4 references"
    race(task, "fasttopic", score, quality=mean_f)


@pytest.mark.parametrize("n_clusters", [4, 1000])
def test_evaluate_command(race, systems, tmp_path, n_clusters):
    with (tmp_path / "data.jsonl").open("w") as data, (tmp_path / "out.jsonl").open("w") as out:
        for i, (summary, references) in enumerate(systems[:n_clusters]):
            cluster = {"id": i, "documents": ["Unread."], "references": list(references)}
            print(json.dumps(cluster), file=data)
            print(json.dumps({"id": i, "summary": summary}), file=out)
    command = [
        sys.executable,
        "-m",
        "fasttopic",
        "evaluate",
        "out.jsonl",
        "--references=data.jsonl",
    ]
    run = partial(subprocess.run, command, check=True, capture_output=True, cwd=tmp_path)
    race(f"fasttopic evaluate on {n_clusters:,} clusters, start-up included", "fasttopic", run)
