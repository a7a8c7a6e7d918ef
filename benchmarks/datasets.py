"""The data sets that `coverage` is fitted and judged on, as clusters."""

import json
import random
from dataclasses import replace
from itertools import islice
from pathlib import Path

import fasttopic as ft


def read_squality(path):
    """A cluster for each question of one of SQuALITY's JSON Lines files."""
    for line in Path(path).read_text("utf-8").splitlines():
        story = json.loads(line)
        for number, question in enumerate(story["questions"]):
            yield ft.Cluster(
                (ft.Document(story["document"]),),
                id=f"{story['metadata']['passage_id']}-{number}",
                query=question["question_text"],
                references=tuple(each["response_text"] for each in question["responses"]),
            )


def read_opinosis(folder):
    """A cluster for each file of review sentences."""
    for path in sorted(Path(folder, "topics").iterdir()):
        name = path.name.partition(".")[0]
        golds = sorted(Path(folder, "summaries-gold", name).iterdir())
        yield ft.Cluster(
            (ft.Document(path.read_text("cp1252")),),
            id=name,
            references=tuple(gold.read_text("cp1252") for gold in golds),
        )


def pour_together(clusters, n=5):
    """Each cluster with the documents of n - 1 others mixed in. Its own have ids "own/…"."""
    rng = random.Random(0)
    for cluster in clusters:
        others = rng.sample([other for other in clusters if other is not cluster], n - 1)
        documents = [
            replace(document, id=f"{'own' if source is cluster else source.id}/{document.id}")
            for source in (cluster, *others)
            for document in source.documents
        ]
        rng.shuffle(documents)
        yield replace(cluster, documents=tuple(documents))


def coverage_training_set(duc, squality):
    """DUC 2006 first, then DUC 2002's 200-word abstracts and ten of SQuALITY's training stories."""
    return [
        *ft.read_dataset(duc / "duc2006"),
        *ft.read_dataset(duc / "duc2002", references="200"),
        *islice(read_squality(squality / "train.jsonl"), 50),
    ]
