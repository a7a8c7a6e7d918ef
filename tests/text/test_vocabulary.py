import json
import unicodedata

import pytest

import fasttopic as ft
from fasttopic.text.ngrams import ngrams, ngrams_up_to
from fasttopic.text.tokens import count_words, end_of_words, tokenize

# Two sentences, a word that must count, and a stop word that must not.
LANGUAGES = {
    "fr": (
        ["La tempête a détruit le mur du port.", "Les bateaux sont dans la rue."],
        "mur",
        "dans",
    ),
    "de": (["Der Sturm hat am 3. Mai die Mauer zerstört.", "Es ist nicht gut."], "sturm", "nicht"),
    "es": (["La tormenta rompió el muro del puerto.", "Los barcos ya no salen."], "muro", "del"),
    "ru": (["Шторм разрушил стену в порту.", "Но никто из них не погиб."], "шторм", "не"),
    "hi": (["तूफ़ान ने बंदरगाह की दीवार तोड़ दी।", "नावें पानी में डूब गईं।"], "दीवार", "में"),
    "ar": (["قال إن العاصفة هدمت الجدار في الليل.", "هل غرقت القوارب؟"], "الجدار", "إن"),
    "zh": (["风暴摧毁了港口的海堤。", "十一艘渔船沉没了！"], "港口", "的海"),
    "ja": (["嵐が港の防波堤を壊しました。", "ボートが沈みました。"], "ボート", "しました"),
}


@pytest.mark.parametrize("code", LANGUAGES)
def test_language_is_recognised_with_its_sentences_and_stop_words(code):
    sentences, word, stop_word = LANGUAGES[code]
    found = ft.prepare(("" if code in ("zh", "ja") else " ").join(sentences)).sentences
    assert found.vocabulary.options.language == code
    assert found.texts == sentences
    assert word in found.vocabulary.words
    assert stop_word in found.stop_words


def test_terse_english_is_not_taken_for_another_language():
    assert ft.count_terms(["Dog bites man. Sea wall falls."])[1].options.language == "en"


def test_language_can_be_named():
    assert ft.prepare("Chat.", language="French").sentences.vocabulary.options.language == "fr"
    with pytest.raises(ft.InputError, match="language must be"):
        ft.prepare("Chat.", language="Klingon")


def test_equivalent_spellings_give_the_same_tokens():
    decomposed = unicodedata.normalize("NFD", "CAFÉ ﬁre Straße co\xadop")
    assert tokenize(decomposed) == ["café", "fire", "strasse", "coop"]


def test_a_budget_counts_characters_where_there_are_no_spaces():
    assert count_words("sea-wall, 3.1 m") == 3
    assert count_words("港口 GDP 增长。") == 6
    assert end_of_words("港口 GDP 增长。", 4) == 8


def test_counts_merge_stems_and_leave_out_stop_words():
    counts, vocabulary = ft.count_terms(["The boats and a boat, more boats.", "", "Fire research"])
    assert vocabulary.words == ("boats", "fire", "research")
    assert counts.toarray().tolist() == [[3, 0, 0], [0, 0, 0], [0, 1, 1]]
    assert vocabulary.count(["Fires on the moon"]).toarray().tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({}, ("generous", "sea", "wall")),
        ({"stemmer": "porter"}, ("gener", "sea", "wall")),
        ({"stemmer": "none", "stop_words": ["Sea"]}, ("the", "generous", "walls")),
        ({"stemmer": "none", "tokenizer": str.split}, ("generous", "sea-walls")),
    ],
)
def test_text_options_change_the_terms(options, terms):
    assert ft.count_terms(["The generous sea-walls"], **options)[1].terms == terms


def test_a_vocabulary_survives_json():
    _, vocabulary = ft.count_terms(["The sea wall"], stop_words={"sea"})
    assert ft.Vocabulary.from_json(json.loads(json.dumps(vocabulary.to_json()))) == vocabulary


def test_ngrams_stay_within_a_sentence():
    tokens = ft.prepare("Sea wall. Sea wall sea.").sentences.tokens
    pairs = ngrams(tokens, 2, 2)
    assert (pairs.ids.tolist(), pairs.rows.tolist()) == ([1, 1, 2], [0, 1, 1])
    assert len(set(ngrams_up_to(tokens, 3, 2).ids.tolist())) == 5
