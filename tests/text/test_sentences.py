import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fasttopic as ft


def split(*documents, **options):
    return ft.prepare(documents, **options).sentences.texts


@pytest.mark.parametrize("splitter", ["auto", "punkt"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Ode met Lu et al. at 3 p.m. on Friday.", "“It works.”", "They left."],
        ["They rebuilt the wall.", "Work took a week.", "Boats stayed in port.", "Nobody sailed."],
        ["We chose plan B.", "The team agreed."],
        ["She said no.", "Boat No. 5 left Salem, Mass. on Monday."],
        ["The H.M.S. Beagle met J.C. Penney at sea.", "The crew cheered."],
    ],
)
def test_stops_are_told_from_abbreviations(sentences, splitter):
    assert split(" ".join(sentences), splitter=splitter) == sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Storm damage\nThe wall fell. Boats sank",
            ["Storm damage", "The wall fell.", "Boats sank"],
        ),
        ("# Needs\n- sand bags\n- pumps\n1. call us", ["Needs", "sand bags", "pumps", "call us"]),
        ("Title\n=====\nThe wall fell.", ["Title", "The wall fell."]),
        (
            "great battery life overall\nthe screen is far too dim\nwould buy this one again",
            ["great battery life overall", "the screen is far too dim", "would buy this one again"],
        ),
        (
            "Lovely room with a view\nStaff were very helpful.\nBreakfast was quite cold\n"
            "Parking costs too much\nWould stay there again",
            [
                "Lovely room with a view",
                "Staff were very helpful.",
                "Breakfast was quite cold",
                "Parking costs too much",
                "Would stay there again",
            ],
        ),
        (
            "The wall fell\nin the night. Boats sank.",
            ["The wall fell in the night.", "Boats sank."],
        ),
    ],
)
def test_lines_are_joined_only_where_they_wrap(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize("width", [30, 45, 60, 72, 80, 120])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapping_changes_no_sentence(example_clusters, width, newline):
    for text in (d.text for cluster in example_clusters for d in cluster.documents):
        paragraphs = (textwrap.fill(p, width, break_on_hyphens=False) for p in text.split("\n\n"))
        assert split("\n\n".join(paragraphs).replace("\n", newline)) == split(text)


def test_no_sentence_spans_two_documents():
    assert split("The wall fell", "in the night.") == ["The wall fell", "in the night."]


@pytest.mark.parametrize(
    "dateline",
    ["PHOENIX _ ", "PINE BAY, S.D. (AP) -- ", "LAGOS, July 1 (Xinhua) -- ", "(AP) -- ", "OSLO — "],
)
def test_datelines_are_left_out(dateline):
    assert split(f"{dateline}The wall fell.") == ["The wall fell."]


@pytest.mark.parametrize(
    "text", ["NASA — America's space agency — said no.", "THE PLAN - A BAD ONE.", "UN-Habitat met."]
)
def test_a_sentence_that_resembles_a_dateline_is_whole(text):
    assert split(text) == [text]


def test_own_sentences_are_not_split():
    own = ["One thing. Another thing", "and more"]
    assert split(ft.Document.from_sentences(own)) == own


def test_text_without_words_is_refused():
    with pytest.raises(ft.InputError, match="no words"):
        split("... !!! ---")


@settings(deadline=None, derandomize=True, max_examples=150)
@given(st.text("abT é漢。.!?\"'-#1)\n\r\t\xa0", max_size=80), st.sampled_from(["en", "fr", "zh"]))
def test_spans_are_in_order_and_lose_no_letter(text, language):
    text = f"word {text}"
    found = ft.prepare(text, language=language).sentences
    assert (found.end[:-1] <= found.start[1:]).all()
    assert found.texts == [
        " ".join(text[a:b].split()) for a, b in zip(found.start, found.end, strict=True)
    ]
    letters = [letter for letter in "".join(found.texts) if letter in "abé漢"]
    assert letters == [letter for letter in text if letter in "abé漢"]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Great battery life and a bright screen",
            "camera struggles badly in low light",
            "Solid 4.5 stars for a phone at this price",
            "Shipping was quick and the box was neat!",
            "The speaker crackles at full volume",
            "Would happily buy this model again",
        ],
        [
            "Storm hits the coast of northern Spain",
            "A storm hit the coast on Monday.",
            "Power failed.",
        ],
        [
            "ALICE: we ship on Friday then",
            "BOB: the tests still fail.",
            "ALICE: who can fix them all",
        ],
    ],
)
def test_lines_of_like_length_are_not_taken_for_wrapped_prose(lines):
    assert split("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "text",
    [
        "We need the final invoice from the builder by\nFriday at the latest.\n\n"
        + "Legal words, " * 12,
        "Mayor Ines Calloway met Governor Tom Reed in Port\n"
        "Averly on Saturday to discuss the flood. The United\n"
        "Nations Development Programme will pay for the New\nHarbour Bridge.",
        "The treaty was signed in the presence of\nPresident Ode and the foreign minister of\n"
        "Ruritania, together with envoys sent from\nGenovia and from several other countries.",
    ],
)
def test_a_wrap_before_a_capital_is_still_a_wrap(text):
    assert split(text) == split(text.replace("\n\n", "\0").replace("\n", " ").replace("\0", "\n\n"))


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("fr", ["Selon M. Dupont, le Dr. Roy est arrivé.", "Il pleut."]),
        ("de", ["Im 19. Jahrhundert wuchs die Stadt.", "Dann kam die Flut."]),
        ("hi", ["डॉ. शर्मा कल आए।", "वे आज गए।"]),
        ("ja", ["市長は「安全です。」と述べた。", "港は閉鎖された。"]),
        ("th", ["พายุพัดถล่มกำแพงกันคลื่นเมื่อคืนนี้", "ชาวประมงไม่สามารถออกเรือได้เลย"]),
        ("en", ["风暴摧毁了海堤。", "渔船沉没了。", "The wall fell."]),
    ],
)
def test_other_languages_split_at_sentences_and_not_at_titles(language, sentences):
    assert split(" ".join(sentences), language=language) == sentences


@pytest.mark.parametrize("label", ["WARNING - ", "WARNING — ", "(Optional) - ", "FAQ -- "])
def test_a_label_is_no_dateline(label):
    assert split(f"{label}Do not open the valve.") == [f"{label}Do not open the valve."]
