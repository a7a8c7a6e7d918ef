import json
from dataclasses import replace
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest

import fasttopic as ft
from fasttopic.evaluation.learners import regress_weights, search_weights


@pytest.mark.parametrize("method", ["coverage", "plsa"])
def test_saved_weights_give_the_score_that_tuning_reported(example_clusters, tmp_path, method):
    options = {"words": 50, "n_topics": 8}
    result = ft.tune(example_clusters, method, folds=2, **options)
    result.save(tmp_path / "weights.json")
    summaries = [
        ft.summarize(cluster, method=method, weights=tmp_path / "weights.json", **options)
        for cluster in example_clusters
    ]
    scores = ft.rouge_many(summaries, [cluster.references for cluster in example_clusters])
    assert fmean(s["rouge2"].recall for s in scores) == pytest.approx(result.after, abs=1e-5)
    assert summaries[0].settings["options"]["weights"] == result.weights


def test_cross_validation_scores_each_cluster_with_weights_that_never_saw_it(example_clusters):
    pair, scores = example_clusters[:2], []
    for held_out, seen in (pair, pair[::-1]):
        summary = ft.summarize(held_out, words=40, weights=ft.tune([seen], words=40).weights)
        scores.append(ft.rouge(summary, held_out.references)["rouge2"].recall)
    assert ft.tune(pair, words=40, folds=2).cross_validated == pytest.approx(
        fmean(scores), abs=1e-5
    )


def test_the_search_climbs_to_a_planted_optimum():
    example = SimpleNamespace(
        method=SimpleNamespace(weights={"a": 0, "b": 0}),
        score=lambda weights: -abs(weights["a"] - 4) - abs(weights["b"] - 0.25),
    )
    assert search_weights([example]) == {"a": 4, "b": 0.25}


def test_regression_recovers_planted_weights_and_keeps_those_it_cannot_learn():
    table = np.random.default_rng(0).normal(size=(20_000, 3)) * [1, 1, 0]
    shares = 1 / (1 + np.exp(-table @ [1.5, -0.5, 0]))
    example = SimpleNamespace(
        method=SimpleNamespace(weights={"a": 0, "b": 0, "unseen": 2}),
        concept_table=(table, shares, np.ones(len(table))),
    )
    assert regress_weights([example]) == pytest.approx({"a": 1.5, "b": -0.5, "unseen": 2}, abs=0.01)


def test_tuning_needs_references_and_a_method_with_weights(harbour_cluster):
    with pytest.raises(ft.InputError, match="harbour has no references"):
        ft.tune([replace(harbour_cluster, references=())])
    with pytest.raises(ft.InputError, match="method to tune"):
        ft.tune([harbour_cluster], "lead")


def test_a_format_1_file_opens(tmp_path):
    path = tmp_path / "weights.json"
    path.write_text('{"format": 1, "method": "plsa", "weights": {"centroid": 3.5}, "origin": {}}')
    summary = ft.summarize("The wall fell.", method="plsa", weights=path)
    assert summary.settings["options"]["weights"]["centroid"] == 3.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 1, "meth', "not a weights file"),
        (json.dumps({"format": 2, "method": "plsa", "weights": {}}), "newer fasttopic"),
        (json.dumps({"format": 1, "method": "lsi", "weights": {}}), "for the method lsi"),
        ('{"format": 1, "method": "plsa", "weights": {"centroid": NaN}}', "centroid must be"),
    ],
)
def test_a_bad_weights_file_is_refused(tmp_path, content, message):
    (tmp_path / "weights.json").write_text(content)
    with pytest.raises(ft.InputError, match=message):
        ft.summarize("The wall fell.", method="plsa", weights=tmp_path / "weights.json")
