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


@pytest.mark.parametrize(
    "sentences",
    [
        ["Take the drug with food.", "Do not take the drug with food."],
        ["Sales rose in the second quarter.", "Sales rose in the third quarter."],
        ["The bridge closed for 3 days in March.", "The bridge closed for 5 days in March."],
    ],
)
def test_with_room_to_spare_a_changed_fact_is_no_repeat(sentences):
    assert ft.summarize(sentences).text.split("\n") == sentences


def test_like_sentences_of_one_document_are_kept_but_a_near_copy_from_another_is_not():
    bridge = "The {} bridge is closed to heavy lorries until March."
    own = [bridge.format("north"), bridge.format("south")]
    assert ft.summarize(" ".join(own)).text.split("\n") == own
    assert len(ft.summarize([own[0], bridge.format("old north")]).sentences) == 1


def test_sentences_from_one_template_still_fill_the_budget():
    line = "Document {} sentence {} describes the solar panel market in great detail."
    documents = [" ".join(line.format(d, s) for s in range(30)) for d in range(3)]
    assert len(ft.summarize(documents, max_sentences=5).sentences) == 5


def test_repeats_are_found_however_long_the_summary():
    lines = [f"Alpha{i} beta{i} gamma{i} delta{i} epsilon{i} {{}} here." for i in range(300)]
    documents = [" ".join(line.format(word) for line in lines) for word in ("was", "stood")]
    assert len(ft.summarize(documents, ratio=1).sentences) == 300


@pytest.mark.parametrize(
    "answer",
    [
        "- Launch moves to 14 March",
        "the launch is on 14 March.",
        "By Friday the launch will be over.",
        "The launch date is at https://example.org today.",
    ],
)
def test_an_answer_is_chosen_however_it_reads(harbour_cluster, answer):
    text = f"{harbour_cluster.documents[0].text}\n\n{answer}"
    assert answer[2:] in ft.summarize(text, "When is the launch?", words=30).text


def test_an_answer_is_found_as_an_aside_in_an_unrelated_document(harbour_cluster):
    note = "Quarterly audits begin soon. Accountants want receipts. A penguin escaped from the zoo."
    cluster = with_text(harbour_cluster, note)
    assert "penguin" in ft.summarize(cluster, "Did the storm or the flood harm the penguin?").text


def test_a_query_narrows_even_a_short_folder_but_a_mere_label_does_not():
    notes = ["Beekeepers lost many hives to mites.", "The city library opens on Sundays."]
    assert ft.summarize(notes, "Why did beekeepers lose hives?").text == notes[0]
    assert ft.summarize(notes, title="Weekly news from the city").text == "\n".join(notes)


def test_a_query_may_match_only_a_headline_or_one_character():
    documents = [ft.Document("Prices rose."), ft.Document("Lava reached the sea.", title="Volcano")]
    assert ft.summarize(documents, "volcano").text == "Lava reached the sea."
    assert "猫" in ft.summarize("风暴摧毁了海堤。小猫爬上屋顶。", "猫", max_sentences=1).text


def test_words_of_asking_do_not_hide_an_unmatched_query():
    with pytest.warns(ft.InputWarning, match="shares no word"):
        ft.summarize("This story is about a wall.", "Tell me the story of volcanoes")


def test_the_header_and_greeting_of_an_email_stay_out():
    body = (
        "The finance committee approved the new budget on Monday after a long debate. "
        "The contractor must send the final invoice for the roof before the end of the month. "
        "Work on the east wing starts in April and should take about six weeks."
    )
    email = f"From: Anna Smith\nTo: Tom Lee\nSubject: Budget\n\nHi Tom,\n\n{body}\n\nRegards,\nAnna"
    assert all(each.text in body for each in ft.summarize(email, words=35).sentences)
