"""The presets against the tools that they stand for."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from nltk.stem import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

import fasttopic as ft
from fasttopic.evaluation.stemming import nltk_stemmer, script_stemmer
from fasttopic.kernels.porter import stem_words

SCRIPT = json.loads(Path(__file__).with_name("script_output.json").read_text("utf-8"))
SUMMARIES = [case["summary"] for case in SCRIPT["cases"]]
REFERENCES = [case["references"] for case in SCRIPT["cases"]]
WORDS = (
    "the a of tide Tides wall walls dying skies running ran geese agreed agreement it's co-owner "
    "1,200 x_y — café İzmir \u212aelvin 東京 generously"
)


def generated_pairs(words, n=150):
    rng = random.Random(0)

    def text():
        chosen = rng.choices(words, k=rng.choice([0, 1, 5, 30, 90]))
        return "".join(word + rng.choice([*" " * 12, ". ", "\n", "\r\n\n"]) for word in chosen)

    return [(text(), [text() for _ in range(rng.randint(1, 3))]) for _ in range(n)]


def stems(stemmer, words):
    letters = np.frombuffer(bytearray(" ".join([*words, ""]).encode()), np.uint8)
    stem_words(letters, stemmer.rules)
    by_rule = zip(words, letters.tobytes().split(), strict=True)
    return [stemmer.irregular.get(word.encode(), stem).decode() for word, stem in by_rule]


@pytest.mark.parametrize("run", SCRIPT["runs"], ids=lambda run: run["flags"])
def test_duc_prints_what_the_perl_script_does(run):
    results = ft.rouge_many(SUMMARIES, REFERENCES, run["scores"], "duc", **run["options"])
    for metric, printed in run["scores"].items():
        expected = [tuple(map(float, line.split())) for line in printed]
        assert [result[metric] for result in results] == expected, metric


@pytest.mark.parametrize("stem", [None, True])
def test_rouge_score_preset_equals_the_package(stem):
    pairs = generated_pairs(WORDS.split())
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], use_stemmer=bool(stem))
    ours = ft.rouge_many(*zip(*pairs, strict=True), preset="rouge-score", stem=stem)
    assert ours == [scorer.score_multi(references, summary) for summary, references in pairs]


@pytest.mark.parametrize("options", [{}, {"combine": "best"}, {"remove_stop_words": True}])
def test_default_equals_duc_on_ascii_but_for_rounding(options):
    texts = list(zip(*generated_pairs([w for w in WORDS.split() if w.isascii()]), strict=True))
    default, duc = (
        [list(scores.values()) for scores in ft.rouge_many(*texts, preset=preset, **options)]
        for preset in ("default", "duc")
    )
    np.testing.assert_allclose(default, duc, atol=2e-5, rtol=0)


def test_stems_equal_those_of_nltk():
    rng = random.Random(0)
    endings = (
        "s es ies ied ed ing eed y yy ly ally e ll al ment ement ent ion tion ational ful fully "
        "logy ness ible bility ize at bl ous ency izer ative icate ity ance ism ator ive er"
    )
    words = [
        "".join(rng.choices("abeyyltsw1", k=rng.randrange(7)) + rng.choices(endings.split(), k=2))[
            : rng.choice([4, 6, 30, 30])
        ]
        for _ in range(20_000)
    ]
    words = [word for word in words if len(word) > 3] + [
        *map(bytes.decode, nltk_stemmer().irregular)
    ]
    assert stems(nltk_stemmer(), words) == list(map(PorterStemmer().stem, words))


def test_the_script_has_irregular_forms_and_three_passes_of_step_4():
    expected = {"geese": "goose", "better": "well", "governmental": "govern", "was": "was"}
    assert stems(script_stemmer(), list(expected)) == list(expected.values())
