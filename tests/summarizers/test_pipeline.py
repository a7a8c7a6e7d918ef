import pickle

import pytest

import fasttopic as ft


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": 10, "ratio": 0.5}, "one budget"),
        ({"words": 0}, "words must be"),
        ({"ratio": 0}, "ratio must be"),
        ({"ratio": 20}, "ratio must be"),
        ({"overflow": "spill"}, "overflow must be"),
        ({"method": "magic"}, "method must be"),
        ({"n_topic": 3}, "no option 'n_topic'"),
        ({"query": ["wall"]}, "query must be text"),
        ({"stop_words": "the"}, "stop_words must be"),
        ({"weights": {"nonsense": 1}}, "name of a weight"),
        ({"n_jobs": 0}, "n_jobs must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ft.InputError, match=message):
        ft.summarize("The wall fell.", **options)


def test_settings_hold_what_was_asked_apart_from_what_was_resolved(harbour_cluster):
    settings = ft.summarize(harbour_cluster, method="plsa", n_topics=8).settings
    assert settings["version"] == ft.__version__
    assert settings["budget"]["words"] == 250
    assert settings["options"]["weights"]["centroid"] > 0
    assert (settings["text"]["language"], settings["resolved"]["language"]) == ("auto", "en")


def test_reading_order_follows_dates_and_rank_order_the_choices():
    documents = [
        ft.Document("The wall was rebuilt.", date="2031-09-01"),
        ft.Document("A storm broke it.", date="2031-02-09"),
    ]
    assert ft.summarize(documents, method="lead").text == "A storm broke it.\nThe wall was rebuilt."
    assert ft.summarize(documents, method="lead", order="rank").text.startswith("The wall")


def test_the_sentence_that_is_cut_comes_last_with_a_shorter_span():
    documents = [
        ft.Document("Boats  sank at night."),
        ft.Document("Walls fell.", date="2031-01-01"),
    ]
    summary = ft.summarize(documents, method="lead", words=4, overflow="cut")
    assert summary.text == "Walls fell.\nBoats sank"
    assert summary.sentences[-1].end == 11


def test_lead_has_no_gaps():
    text = "Walls fell. Eleven fishing boats sank in the night. Rain came."
    assert ft.summarize(text, method="lead", words=5).text == "Walls fell."


@pytest.mark.parametrize("method", ["coverage", "plsa"])
def test_a_prepared_cluster_fits_once_and_gives_the_same_summaries(harbour_cluster, method):
    prepared = ft.prepare(harbour_cluster)
    fitting = []
    for query, words in [("salt marsh", 60), ("fishing boats", 90)]:
        reports = []
        request = {"query": query, "words": words, "method": method}
        summary = prepared.summarize(
            **request, progress=lambda *report, to=reports: to.append(report)
        )
        assert summary == ft.summarize(harbour_cluster, **request)
        fitting.append(bool(reports))
    assert fitting == [True, False]
    with pytest.raises(ft.InputError, match="prepare"):
        prepared.summarize(language="fr")


def test_a_summary_can_be_sent_to_another_process(harbour_cluster):
    summary = ft.summarize(harbour_cluster)
    assert pickle.loads(pickle.dumps(summary)) == summary
