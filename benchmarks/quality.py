"""Makes the tables of docs/quality.md: `python -m benchmarks.quality --help`."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import fasttopic as ft
from benchmarks import datasets
from fasttopic.evaluation.learners import Example, regress_weights
from fasttopic.summarizers.recipe import Recipe

METRICS = ["rouge1", "rouge2", "rougeSU4"]
N_FOLDS = 5


def summarize_all(clusters, **options):
    return [ft.summarize(cluster, n_jobs=1, **options).text for cluster in clusters]


def print_table(title, clusters, systems, measure="recall"):
    """Means with intervals, and the paired test of each system's ROUGE-2 against the first's."""
    ids = [cluster.id for cluster in clusters]
    by_id = {name: dict(zip(ids, texts, strict=True)) for name, texts in systems.items()}
    result = ft.evaluate(by_id, clusters, METRICS, "duc")
    print(f"\n| {title} | ROUGE-1 | ROUGE-2 | ROUGE-SU4 | p |\n|---|---|---|---|---|")
    first = next(iter(systems))
    for name in systems:
        one, two, skip = (getattr(result[name][metric], measure) for metric in METRICS)
        low, high = result.interval(name, "rouge2", measure)
        p = "" if name == first else f"{result.compare(name, first, 'rouge2', measure).p_value:.3f}"
        print(f"| {name} | {one:.4f} | {two:.4f} ({low:.3f}–{high:.3f}) | {skip:.4f} | {p} |")


def cross_validate(training, n_scored, variants, **options):
    """Each variant's summaries of the first clusters, by weights fitted without their fold."""
    recipe = Recipe.create(**options)
    examples = [Example(recipe, cluster, "rouge2", 1) for cluster in training]
    folds = [
        regress_weights([each for i, each in enumerate(examples) if i % N_FOLDS != fold])
        for fold in range(N_FOLDS)
    ]
    return {
        name: [
            ft.summarize(cluster, weights=folds[i % N_FOLDS], n_jobs=1, **options, **variant).text
            for i, cluster in enumerate(training[:n_scored])
        ]
        for name, variant in variants.items()
    }


def duc2006(duc, squality, opinosis):
    training = datasets.coverage_training_set(duc, squality)
    clusters = training[:50]
    variants = {"`coverage`": {}, "without swaps": {"swaps": False}}
    systems = cross_validate(training, 50, variants)
    systems |= cross_validate(training, 50, {"without the topic model": {}}, n_topics=0)
    bare = [replace(cluster, query=None, title=None) for cluster in clusters]
    systems |= cross_validate(bare + training[50:], 50, {"without query and title": {}})
    systems["shipped weights (not cross-validated)"] = summarize_all(clusters)
    systems["`plsa`"] = summarize_all(clusters, method="plsa")
    print_table("DUC 2006, 250 words", clusters, systems)


def compare(title, clusters, others, measure="recall", **budget):
    variants = {"`coverage`": {}, "without the topic model": {"n_topics": 0}}
    variants |= {f"`{method}`": {"method": method} for method in others}
    systems = {name: summarize_all(clusters, **budget, **v) for name, v in variants.items()}
    print_table(title, clusters, systems, measure)


def duc2007(duc, squality, opinosis):
    compare("DUC 2007, 250 words", list(ft.read_dataset(duc / "duc2007")), ["plsa"])


def duc2002(duc, squality, opinosis):
    clusters = list(ft.read_dataset(duc / "duc2002"))
    compare("DUC 2002 extracts, 200 words", clusters, ["lexrank"], words=200)


def mixed(duc, squality, opinosis):
    folders = list(datasets.pour_together(list(ft.read_dataset(duc / "duc2006"))))
    requests = {
        "Query and title": lambda cluster: {},
        "Query": lambda cluster: {"title": ""},
        "Title": lambda cluster: {"query": ""},
        "Title as the query": lambda cluster: {"query": cluster.title, "title": ""},
    }
    prepared = [ft.prepare(folder) for folder in folders]
    print("\n| Given | Sentences from that cluster |\n|---|---|")
    for name, request in requests.items():
        own = [
            sentence.document.startswith("own/")
            for folder, each in zip(folders, prepared, strict=True)
            for sentence in each.summarize(n_jobs=1, **request(folder)).sentences
        ]
        print(f"| {name} | {fmean(own):.1%} |")


def nearest_by_tfidf(cluster):
    sentences = ft.prepare(cluster).sentences
    vectorizer = TfidfVectorizer(stop_words="english")
    cosines = vectorizer.fit_transform(sentences.texts) @ vectorizer.transform([cluster.query]).T
    selection = Recipe.create().budget.open(sentences.n_words)
    picks = selection.add_by_rank(np.ravel(cosines.toarray())).picks
    return "\n".join(sentences.texts[i] for i in sorted(pick.sentence for pick in picks))


def stories(duc, squality, opinosis):
    clusters = list(datasets.read_squality(squality / "dev.jsonl"))
    # Each story has five questions in a row.
    shifted = [
        replace(cluster, query=clusters[i - i % 5 + (i + 1) % 5].query)
        for i, cluster in enumerate(clusters)
    ]
    systems = {
        "`coverage`": summarize_all(clusters),
        "without the topic model": summarize_all(clusters, n_topics=0),
        "with another question on the story": summarize_all(shifted),
        "nearest to the question by tf-idf": [nearest_by_tfidf(cluster) for cluster in clusters],
    }
    print_table("SQuALITY development set, 250 words", clusters, systems)


def reviews(duc, squality, opinosis):
    clusters = list(datasets.read_opinosis(opinosis))
    compare("Opinosis, 25 words, F", clusters, ["lexrank"], "fmeasure", words=25)
    compare("Opinosis, 250 words", clusters, ["lexrank"])


TABLES = {table.__name__: table for table in (duc2006, duc2007, duc2002, mixed, stories, reviews)}


@click.command()
@click.argument("folders", nargs=3, type=click.Path(exists=True, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
def main(folders, tables):
    """FOLDERS are DUC's (with duc2002/, duc2006/ and duc2007/), SQuALITY's and Opinosis's."""
    for name in tables or TABLES:
        TABLES[name](*folders)


if __name__ == "__main__":
    main()
