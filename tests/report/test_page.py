import dataclasses
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import fasttopic as ft
from fasttopic.cli import cli
from fasttopic.report.page import summary_fragment, summary_page
from fasttopic.summarizers.catalogue import METHODS
from tests.report.markup import parse, text_of

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = "\"'></title><script>alert(1)</script> &amp; {{ 7 * 7 }}"


@pytest.fixture(scope="module")
def harbour():
    return next(ft.read_dataset(EXAMPLES / "clusters.jsonl"))


def assert_linked(summary):
    """Each sentence leads to the same text in its own document, in the same colour, and back."""
    page = parse(summary_page(summary))
    ids = [document.id for document in summary.source.cluster.documents]
    articles = dict(zip(ids, page.iter("article"), strict=True))
    for sentence, item in zip(summary.sentences, page.find(".//ol"), strict=True):
        link, article = item.find("a"), articles[sentence.document]
        mark = article.find(f".//a[@href='#{item.get('id')}']/mark")
        assert f"#{mark.get('id')}" == link.get("href")
        assert text_of(link) == text_of(mark) == sentence.text
        assert mark.get("class") == item.get("class")
    for document in summary.source.cluster.documents:
        assert text_of(articles[document.id]).split() == document.text.split()
    return page


@pytest.mark.parametrize("method", METHODS)
def test_every_method_links_its_sentences_to_their_sources(harbour, method):
    quick = {"n_iter": 60, "n_topics": 2} if method.startswith("lda") else {}
    assert_linked(ft.summarize(harbour, method=method, words=80, **quick))


def test_a_cut_sentence_is_highlighted_up_to_the_cut(harbour):
    page = assert_linked(ft.summarize(harbour, method="lead", words=5, overflow="cut"))
    assert len(text_of(page.find(".//mark")).split()) == 5


@pytest.mark.parametrize(
    "documents",
    [
        ["Hello."],
        ["It is what it is."],
        ["It is so. Boats sank."],
        ["", "Boats sank.", "***"],
        ["Boats sank. Boats sank.", "Boats sank."],
        [ft.Document("skipped Boats sank. Nets tore. skipped", sentences=[(8, 19), (20, 30)])],
    ],
)
def test_odd_little_inputs_have_a_page(documents):
    summary = ft.summarize(documents, method="lead")
    assert_linked(summary)
    assert summary.sentences[0].text in text_of(parse(summary_fragment(summary)))


def test_sources_keep_their_paragraphs_and_list_items():
    listed = "Boats sank. Nets tore.\n\n- Rebuild the wall\n- Restore the marsh"
    split = ft.Document.from_sentences(["Homes flooded", "Roads closed"])
    page = parse(summary_page(ft.summarize([listed, split], method="lead")))
    assert [text_of(paragraph) for paragraph in page.findall(".//article/p")] == [
        "Boats sank. Nets tore.",
        "- Rebuild the wall",
        "- Restore the marsh",
        "Homes flooded",
        "Roads closed",
    ]


def test_two_subjects_get_two_colours_and_their_words():
    boats = "Boats sank in the harbour. The harbour lost boats. Boats filled the harbour. " * 2
    pears = "Pears rot in the orchard. The orchard lost pears. Pears filled the orchard. " * 2
    page = parse(summary_page(ft.summarize([boats, pears], method="lead")))
    legend = {item.get("class"): text_of(item) for item in page.find(".//ul")}
    for article, word in zip(page.iter("article"), ["boats", "pears"], strict=True):
        (colour,) = {mark.get("class") for mark in article.iter("mark")}
        assert [name for name, words in legend.items() if word in words] == [colour]


@pytest.mark.parametrize("render", [summary_page, summary_fragment])
def test_markup_in_any_field_stays_text(render):
    document = ft.Document(f"Boats sank {SCRIPT} today", id=f"id {SCRIPT}", title=f"head {SCRIPT}")
    summary = ft.summarize(document, f"boats {SCRIPT}", f"title {SCRIPT}", method="plsa")
    explained = dataclasses.replace(summary.sentences[0], why={SCRIPT: {f"key {SCRIPT}": [SCRIPT]}})
    html = render(dataclasses.replace(summary, sentences=(explained,), warnings=(SCRIPT,)))
    assert "<script" not in html
    fields = ["sank", "id", "boats", "key"] + ["head", "title"] * (render is summary_page)
    assert all(f"{field} {SCRIPT}" in text_of(parse(html)) for field in fields)


def test_the_page_loads_nothing_and_is_the_same_each_time(harbour):
    html = summary_page(ft.summarize(harbour, method="lead"))
    assert not re.search(r'<script|<link|src=|url\(|@import|href="[^#]', html)
    assert html == summary_page(ft.summarize(harbour, method="lead"))


def test_direction_follows_most_letters_rather_than_the_first():
    arabic = "BBC ذكرت أن العاصفة حطمت الجدار البحري في الميناء ليلة السبت."
    english = "ميناء is the Arabic word for a harbour."
    page = assert_linked(ft.summarize([arabic, english], method="lead", language="ar"))
    for path in (".//ol/li", ".//article/p"):
        assert [element.get("dir") for element in page.findall(path)] == ["rtl", "ltr"]


def test_chinese_is_marked_as_such_and_gains_no_spaces():
    text = "风暴冲破了港口的海堤。十一艘渔船在港口沉没。市长表示港口将继续关闭。"
    page = assert_linked(ft.summarize(text, method="lead", max_sentences=2))
    assert page.find(".//article").get("lang") == "zh"


def test_the_notebook_fragment_leaves_the_theme_and_other_cells_alone(harbour):
    summary = ft.summarize(harbour, method="plsa", words=80)
    fragment = parse(summary._repr_html_())
    assert all(sentence.text in text_of(fragment) for sentence in summary.sentences)
    assert "mathjax_ignore" in fragment.get("class")
    for element in fragment.iter():
        assert element.tag != "style"
        assert element.get("id") is None
        assert element.text == "■" or "color:" not in element.get("style", "")


def test_the_command_prints_the_page():
    arguments = ["summarize", str(EXAMPLES / "harbour"), "--format", "html", "--method", "lead"]
    result = CliRunner().invoke(cli, arguments)
    assert result.stdout.startswith("<!DOCTYPE html>")
    assert text_of(parse(result.stdout).find(".//title")) == "harbour"
