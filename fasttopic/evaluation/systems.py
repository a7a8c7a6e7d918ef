"""Scoring whole systems against a data set's references."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fasttopic.corpus.cluster import Cluster, as_id
from fasttopic.corpus.datasets import read_dataset
from fasttopic.corpus.decoding import check_encoding
from fasttopic.errors import InputError, check_choice, check_integer
from fasttopic.evaluation.lexicon import Lexicon
from fasttopic.evaluation.presets import Settings, choose_settings
from fasttopic.evaluation.results import Evaluation, SystemScores
from fasttopic.evaluation.rouge import any_reference_texts, score_table
from fasttopic.evaluation.submissions import Location, Submission, Systems, read_systems
from fasttopic.text.tokens import count_words

ReferenceSource = Location | Iterable[Cluster] | Mapping[str, str | Iterable[str]]


def evaluate(
    systems: Systems,
    references: ReferenceSource,
    metrics: Iterable[str] | None = None,
    preset: str = "default",
    *,
    jackknife: bool | None = None,
    baseline: str | None = None,
    failed: str = "error",
    random_state: int = 0,
    encoding: str | None = None,
    **options: Any,
) -> Evaluation:
    """Score systems on every cluster of a data set, with intervals and paired tests.

    Args:
        systems: Paths, or `{name: path}` or `{name: {cluster id: summary}}`. A path is a file of
            summary records, a text file with a line for each cluster, or a NIST peers folder.
        references: A data set's path, its clusters, or `{cluster id: references}`.
        metrics: By default rouge1, rouge2 and rougeSU4 (in "rouge-score", rougeLsum).
        preset: As for `rouge`.
        jackknife: On, as in NIST's evaluations, except in "rouge-score".
        baseline: The system that the others are tested against; by default the first.
        failed: "error" refuses a system with error records; "zero" scores those clusters 0.
        random_state: Seeds the intervals and tests.
        encoding: Of the files, if it is not to be detected.
        **options: The other options of `rouge`.
    """
    like_nist = preset != "rouge-score"
    if metrics is None:
        metrics = ["rouge1", "rouge2", "rougeSU4" if like_nist else "rougeLsum"]
    jackknife = like_nist if jackknife is None else jackknife
    settings = choose_settings(metrics, preset, jackknife=jackknife, **options)
    check_choice("failed", failed, ("error", "zero"))
    check_encoding(encoding)
    seed = check_integer("random_state", random_state, 0)

    clusters = _read_references(references, encoding)
    submissions = read_systems(systems, list(clusters), encoding)
    clusters = dict(sorted(clusters.items()))  # so that resampling does not depend on their order
    baseline = next(iter(submissions)) if baseline is None else baseline
    check_choice("baseline", baseline, submissions)
    _check_scorable(clusters, preset)
    for name, submission in submissions.items():
        _check_pairing(name, submission, clusters, failed)
    scores = {name: _score(entry, clusters, settings) for name, entry in submissions.items()}
    return Evaluation(scores, settings, baseline, seed)


def _read_references(source: Any, encoding: str | None) -> dict[str, list[str]]:
    if isinstance(source, str | os.PathLike):
        source = read_dataset(source, encoding=encoding)
    if not isinstance(source, Iterable):
        source = [source]
    items = source.items() if isinstance(source, Mapping) else map(_id_and_references, source)
    clusters: dict[str, list[str]] = {}
    for position, (cluster, texts) in enumerate(items, 1):
        name = as_id(cluster) or str(position)
        if name in clusters:
            raise InputError(f"two clusters have the id {name!r}")
        clusters[name] = [] if texts is None else list(any_reference_texts(texts))
    if not clusters:
        raise InputError("references must hold at least one cluster")
    return clusters


def _id_and_references(cluster: object) -> tuple[str | None, tuple[str, ...]]:
    if not isinstance(cluster, Cluster):
        raise InputError(
            f"references must be a path, clusters or a dictionary, not {type(cluster).__name__}"
        )
    return cluster.id, cluster.references


def _check_scorable(clusters: dict[str, list[str]], preset: str) -> None:
    """Refuse clusters on which every summary would score 0."""
    if bare := [name for name, texts in clusters.items() if not texts]:
        raise InputError(f"the data set has no references for {_some(bare)}")
    lexicon = Lexicon(choose_settings(preset=preset, stem=False))
    n_lines = np.diff(lexicon.encode([" ".join(texts) for texts in clusters.values()]).first_lines)
    if wordless := [name for name, n in zip(clusters, n_lines, strict=True) if n == 0]:
        hint = "" if preset == "default" else "; only the default preset reads all scripts"
        raise InputError(f"the references of {_some(wordless)} hold no words{hint}")


def _check_pairing(name: str, entry: Submission, clusters: Collection[str], failed: str) -> None:
    answered = entry.summaries.keys() | entry.errors.keys()
    problems = []
    if not entry.is_human and (missing := [key for key in clusters if key not in answered]):
        problems.append(f"has no summary for {_some(missing)}")
    if unknown := sorted(answered.difference(clusters)):
        problems.append(f"has {_some(unknown)}, which the data set lacks")
    if problems:
        raise InputError(f"system {name!r} {', and '.join(problems)}")
    if entry.errors and failed == "error":
        first_error = " ".join(next(iter(entry.errors.values())).split())[:200]
        raise InputError(
            f"system {name!r} failed on {_some(list(entry.errors))} ({first_error}); "
            "summarize again, or score failures as 0 with --failed zero"
        )


def _score(entry: Submission, clusters: dict[str, list[str]], settings: Settings) -> SystemScores:
    if entry.is_human:
        # NIST scores an assessor only in the one evaluation that leaves their own reference out.
        clusters = {
            key: _others(key, texts, entry)
            for key, texts in clusters.items()
            if key in entry.summaries
        }
        settings = replace(settings, jackknife=False)
    summaries = [entry.summaries.get(key, "") for key in clusters]
    return SystemScores(
        tuple(clusters),
        score_table(summaries, clusters.values(), settings),
        float(np.mean([count_words(summary) for summary in summaries])),
        tuple(sorted(entry.errors)),
    )


def _others(cluster: str, references: list[str], human: Submission) -> list[str]:
    own = human.summaries[cluster].split()
    others = [text for text in references if text.split() != own]
    if not others:
        raise InputError(f"cluster {cluster!r} has one reference, so its author cannot be scored")
    return others


def _some(ids: list[str]) -> str:
    listing = ", ".join(map(repr, ids[:5])) + (f" and {len(ids) - 5:,} more" if ids[5:] else "")
    return f"cluster{'s' if ids[1:] else ''} {listing}"
