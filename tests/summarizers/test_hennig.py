from dataclasses import replace

import numpy as np
import pytest

import fasttopic as ft
from fasttopic.summarizers.latent import FEATURES
from fasttopic.summarizers.recipe import Recipe
from tests.naive.similarity import cosine


def only(feature):
    return {name: float(name == feature) for name in FEATURES}


def measure(cluster, method="plsa", **options):
    recipe = Recipe.create(method, **options)
    task = recipe.task(ft.prepare(cluster).sentences)
    return recipe.method, task, recipe.method.measure(task)


@pytest.mark.parametrize(
    "options",
    [
        {"similarity": "js"},
        {"similarity": "kl"},
        {"similarity": "cosine"},
        {"method": "lsi"},
        {"ngrams": 3},
    ],
)
def test_the_narrative_feature_finds_the_query(harbour_cluster, options):
    options = {"method": "plsa", "n_topics": 24, "weights": only("narrative"), **options}
    summary = ft.summarize(harbour_cluster, "wading birds", max_sentences=1, **options)
    assert "wading birds" in summary.text


def test_features_without_a_known_word_drop_out(harbour_cluster):
    bare = ft.Cluster([document.text for document in harbour_cluster.documents], title="zebra")
    present = measure(bare)[2].values.any(axis=0)
    assert [name for name, used in zip(FEATURES, present, strict=True) if used] == [
        "document",
        "centroid",
    ]


def test_the_length_filter_widens_only_to_fill_the_budget(harbour_cluster):
    _, task, features = measure(harbour_cluster, words=50, min_terms=8, max_terms=10)
    assert set(task.sentences.n_terms[features.candidates]) == {8, 9, 10}
    _, task, features = measure(harbour_cluster, words=400, min_terms=8, max_terms=10)
    assert task.sentences.n_words[features.candidates].sum() >= 400
    assert len(features.candidates) < len(task.sentences)


def test_selection_follows_equations_8_and_9(harbour_cluster):
    method, task, features = measure(harbour_cluster, max_sentences=4, n_topics=8)
    scores = features.values @ [method.weights[name] for name in FEATURES]
    scores = (scores - scores.min()) / (scores.max() - scores.min())
    chosen = [int(scores.argmax())]
    while len(chosen) < 4:
        redundancy = [
            np.mean(
                [cosine(s.vectors[row], s.vectors[chosen].mean(axis=0)) for s in features.spaces]
            )
            for row in range(len(scores))
        ]
        marginal = 0.5 * scores - 0.5 * np.array(redundancy)
        marginal[chosen] = -np.inf
        chosen.append(int(marginal.argmax()))
    picks = method.choose(task, features).picks
    assert [pick.sentence for pick in picks] == features.candidates[chosen].tolist()


def test_bigram_terms_tell_word_orders_apart():
    cluster = ft.Cluster(["Dog bites man. Man bites dog."], query="man bites dog")
    for query in ("Man bites dog.", "Dog bites man."):
        options = {"method": "lsi", "ngrams": 2, "weights": only("narrative"), "max_sentences": 1}
        assert ft.summarize(replace(cluster, query=query), **options).text == query
