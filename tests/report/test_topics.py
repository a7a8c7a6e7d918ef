import numpy as np
import pytest

import fasttopic as ft
from fasttopic.report.topics import find_topics

BOATS = "Boats sank in the harbour. The harbour lost boats and nets.\n\nNets filled the boats."
PEARS = "Pears rot in the orchard.\n\nThe orchard lost pears."
DOCUMENTS = [ft.Document(text, f"d{i}") for i, text in enumerate([BOATS, PEARS, BOATS, PEARS])]


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_topics_come_largest_first_with_their_words_and_a_sentence(model):
    boats, pears = find_topics(DOCUMENTS, 2, model=model, n_words=2).topics
    assert boats.words[0] == "boats"
    assert set(pears.words) == {"pears", "orchard"}
    assert (boats.sentence, boats.document) == ("The harbour lost boats and nets.", "d0")
    assert pears.sentence in PEARS
    assert boats.share == pytest.approx(10 / 16, abs=0.05)
    assert boats.share + pears.share == pytest.approx(1)


def test_a_topics_number_is_its_row_in_the_model():
    found = find_topics(DOCUMENTS, 3, n_words=2)
    for topic in found.topics:
        assert list(topic.words) == found.model.top_words(n_words=2)[topic.number]


@pytest.mark.parametrize(
    ("n_topics", "unit", "n_rows"),
    [(2, "document", 4), (4, "paragraph", 8), (5, "sentence", 10), (50, "sentence", 10)],
)
def test_the_unit_is_the_largest_with_two_for_each_topic(n_topics, unit, n_rows):
    found = find_topics(DOCUMENTS, n_topics)
    assert (found.unit, found.model.doc_topic_.shape) == (unit, (n_rows, n_topics))
    assert found.model.doc_lengths_.sum() == 32


def test_an_empty_document_keeps_its_row():
    assert len(find_topics([BOATS, "", PEARS, ""], 2, unit="document").model.doc_topic_) == 4


def test_topics_do_not_share_a_sentence_while_there_are_others():
    topics = find_topics("Boats sank at sea. Boats sank in storms. Boats sank fast.", 3).topics
    assert len({topic.sentence for topic in topics}) == 3


def test_words_that_a_topic_lacks_are_not_listed():
    topics = find_topics(["Boats sank.", "Pears rot."] * 2, 2).topics
    assert sorted(sorted(topic.words) for topic in topics) == [["boats", "sank"], ["pears", "rot"]]


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_one_word_is_one_topic(model):
    assert str(find_topics("Hello.", model=model)) == "Topic 0 (100.0%): hello\n    Hello. [0]"


def test_printing_shortens_an_endless_sentence_and_drops_control_codes():
    printed = str(find_topics("\x1b[2J" + "boats " * 10_000))
    assert len(printed) < 500
    assert "\x1b" not in printed


def test_options_reach_the_model_and_the_text_pass_and_jobs_change_nothing():
    options = {"model": "lda", "n_iter": 20, "stemmer": "none", "random_state": 3}
    one, two = (find_topics(DOCUMENTS, 2, n_jobs=n, **options).model for n in (1, 2))
    assert (one.n_iter, one.seed_) == (20, 3)
    assert "boats" in one.vocabulary_.terms
    np.testing.assert_array_equal(one.components_, two.components_)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_topics": 0}, "n_topics"),
        ({"n_topics": 10**9}, "n_topics"),
        ({"model": "lsi"}, "plsa, lda"),
        ({"unit": "word"}, "unit"),
        ({"n_words": 0}, "n_words"),
        ({"n_chains": 2}, "option of plsa.*max_iter.*n_chains"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ft.InputError, match=message):
        find_topics(DOCUMENTS, **options)
