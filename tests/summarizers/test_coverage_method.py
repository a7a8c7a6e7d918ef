from dataclasses import replace

import pytest

import fasttopic as ft
from fasttopic.summarizers.coverage.readability import Reads, rate_sentences


def with_text(cluster, *texts):
    return replace(cluster, documents=[*cluster.documents, *texts], title=None, query=None)


def test_a_folder_on_many_subjects_gives_the_one_asked_for(example_clusters):
    folder = [document for cluster in example_clusters for document in cluster.documents]
    for cluster in example_clusters:
        for request in (
            {"query": cluster.query},
            {"query": cluster.title},
            {"title": cluster.title},
        ):
            summary = ft.summarize(folder, words=70, **request)
            assert {each.document.partition("-")[0] for each in summary.sentences} == {cluster.id}


def test_the_answer_may_be_in_one_document(harbour_cluster, example_clusters):
    cluster = with_text(harbour_cluster, example_clusters[3].documents[1])
    summary = ft.summarize(cluster, "Why did the comet break apart?", words=40)
    assert {each.document for each in summary.sentences} == {"comet-2"}


@pytest.mark.parametrize("budget", [{"max_sentences": 1}, {"words": 30}, {"words": 120}])
@pytest.mark.parametrize(
    "answer", ["The lighthouse keeper retired to an island last winter.", "He sold the lighthouse."]
)
def test_the_only_sentence_on_the_query_is_chosen_though_it_comes_last(
    harbour_cluster, budget, answer
):
    text = "\n\n".join(document.text for document in harbour_cluster.documents)
    assert answer in ft.summarize(f"{text} {answer}", "What about the lighthouse?", **budget).text


def test_a_repeated_sentence_appears_once_and_the_budget_is_still_filled(harbour_cluster):
    repeated = "The storm surge flooded the harbour and wrecked the {} fish market on Saturday."
    cluster = with_text(harbour_cluster, *map(repeated.format, ["old", "old", "historic"]))
    text = ft.summarize(cluster, words=150).text
    assert text.count("wrecked the") == 1
    assert len(text.split()) > 135


def test_short_text_loses_only_its_repeats():
    assert ft.summarize(["Walls fell. It is so."] * 3).text == "Walls fell.\nIt is so."


def test_a_summary_takes_only_sentences_that_read_well_when_there_are_enough(harbour_cluster):
    sentences = ft.prepare(harbour_cluster).sentences
    reads = dict(zip(sentences.texts, rate_sentences(sentences), strict=True))
    assert {reads[each.text] for each in ft.summarize(harbour_cluster).sentences} == {Reads.WELL}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The council voted to rebuild the wall in spring.", Reads.WELL),
        ("Calloway said that she would rebuild the wall in spring.", Reads.WELL),
        ('"The wall will stand for a century," the mayor said.', Reads.WELL),
        ("He voted to rebuild the wall in the spring.", Reads.IN_CONTEXT),
        ("But the council voted to rebuild the wall in spring.", Reads.IN_CONTEXT),
        ("When she saw the wall, the tide was already high.", Reads.IN_CONTEXT),
        ("The wall will stand for a century, he said.", Reads.IN_CONTEXT),
        ("The work would then have cost four million crowns.", Reads.IN_CONTEXT),
        (
            '"The wall will stand for a whole century, I hope. Nobody knows," Lu said.',
            Reads.IN_CONTEXT,
        ),
        ("Walls fell.", Reads.IN_CONTEXT),
        ("Council votes to rebuild the sea wall in the spring", Reads.NOT_AS_PROSE),
        ("By Lena Ilvane and Tomas Rehn of the Coastal Wire.", Reads.NOT_AS_PROSE),
        ("More on the flood is at www.example.org every day.", Reads.NOT_AS_PROSE),
    ],
)
def test_sentences_are_rated_by_how_they_read_alone(harbour_cluster, text, expected):
    sentences = ft.prepare(f"{text}\n\n{harbour_cluster.documents[1].text}").sentences
    assert rate_sentences(sentences)[0] == expected


def test_unpunctuated_reviews_are_not_taken_for_headings():
    reviews = [
        "the battery lasts for a whole week of reading",
        "the screen is far too dim in the sun",
    ]
    assert set(rate_sentences(ft.prepare("\n".join(reviews)).sentences)) == {Reads.WELL}


def test_the_explanation_gives_concepts_topics_and_relevance(harbour_cluster):
    summary = ft.summarize(harbour_cluster, "Why did the sea wall fail?", max_sentences=1)
    why = summary.sentences[0].why
    assert "sea wall" in why["concepts"]
    assert why["topics"]
    assert why["relevance"] == 1
    assert "sea wall (0." in summary.explain()


def test_the_topic_model_changes_the_scores_and_can_be_left_out(harbour_cluster):
    with_topics, without = (ft.summarize(harbour_cluster, n_topics=k).sentences[0] for k in (32, 0))
    assert with_topics.score != without.score
    assert without.why["topics"] == {}
