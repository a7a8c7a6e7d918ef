"""Releases in NIST's layouts, with made-up text."""

import datetime

import pytest

from fasttopic import InputError, read_cluster, read_dataset
from fasttopic.corpus.nist import read_peers
from fasttopic.corpus.sgml import parse_documents
from tests.corpus.test_files import write

DAY = datetime.date(1991, 3, 4)
BARE = "<DOC>\n<DOCNO> X1 </DOCNO>\n<TEXT>\nThe wall fell.\n</TEXT>\n</DOC>\n"
TOPIC = "<topic><num> D0601A </num><title> The wall </title><narr>Why did\nit fall?</narr></topic>"


@pytest.mark.parametrize(
    "markup",
    [
        """<DOC><DOCNO> APW19910304.0001 </DOCNO><HEADER>w1 &Cx1f; z</HEADER>
        <HEADLINE>Storm &QL;</HEADLINE> By A WRITER <TEXT><P>\n\tIt hit A&AMP;B\nhard. &QL;</P>
        <ANNOTATION>(CAN END HERE)</ANNOTATION><P></P><P>We left.</P></TEXT></DOC>""",
        "<DOC><DOCNO>AP910304-0001</DOCNO><HEAD>Storm</HEAD><HEAD>Photo</HEAD>"
        "<TEXT>\n   It hit A&B\nhard.\n</TEXT><NOTE>Eds</NOTE><TEXT>\n   We left.\n</TEXT></DOC>",
        "<DOC><DOCNO>WSJ910304-0001</DOCNO><HL>Storm\n----\nBy A Writer</HL>"
        "<LP>It hit A&amp;B hard.</LP><TEXT>We left.</TEXT></DOC>",
        "<DOC><DOCNO>LA030491-0001</DOCNO><HEADLINE><P>Storm</P></HEADLINE><TEXT><P>It hit A&B "
        "hard.</P><TABLE W=1><TABLECELL>4</TABLECELL></TABLE><P>We left.</P></TEXT></DOC>",
        "<DOC><DOCNO>FT911-1</DOCNO><DATE>910304\n</DATE><HEADLINE>FT  04 MAR 91 / Storm</HEADLINE>"
        "<TEXT>It hit A&B hard.\n\nWe left.</TEXT></DOC>",
        "<DOC><DOCNO>FBIS4-1</DOCNO><DATE1> 4 March 1991</DATE1><H3><TI>Storm</TI></H3>"
        "<TEXT>\n  It hit <F P=1>A&B</F>\nhard.\n  We left.",
        "<DOC><DOCNO>SJMN91-1</DOCNO><LEADPARA>It hit A&B hard.;    We left.</LEADPARA>"
        "<HEADLINE>Storm</HEADLINE><PUBDATE> 910304 </PUBDATE></DOC>",
        '<doc id="AFP_ENG_19910304.0001" type="story"><headline>Storm</headline>'
        "<dateline>PORT</dateline><text><p>It hit A&amp;B hard.</p><p>We left.</p></text></doc>",
    ],
    ids=["AQUAINT", "AP", "WSJ", "LA", "FT", "FBIS", "SJMN", "TAC"],
)
def test_each_newswire_gives_title_date_and_paragraphs(markup):
    (document,) = parse_documents(markup, "file")
    assert (document.title, document.date) == ("Storm", DAY)
    assert document.text == "It hit A&B hard.\n\nWe left."


def test_thousands_of_open_tags_do_not_stall_the_reader():
    (document,) = parse_documents("<DOC>" + "<TEXT>a <b " * 50_000, "file")
    assert document.id == "file"


@pytest.fixture
def duc2006(tmp_path):
    files = {
        "duc2006_topics.sgml": TOPIC,
        "docs/D0601A/X1": BARE,
        "docs/D0602B/X1": BARE,
        "docs/_DS_Store": b"\0",
        "eval/BE/models/D0601.M.250.A.B": "wall|fell|subj",
        "eval/ROUGE/models/D0601.M.250.A.C": "The café shut.\r\nIt fell.\r\n".encode("cp1252"),
        "eval/ROUGE/models/D0601.M.250.A.B": "It fell.\n",
        "eval/ROUGE/peers/D0601.M.250.A.D": "A human.",
        "eval/ROUGE/peers/D0601.M.250.A.10": "",
        "eval/ROUGE/peers/D0601.M.250.A.2": "One.\nTwo.\n",
    }
    return write(tmp_path, files)


def test_a_release_is_found_from_its_top_folder(duc2006):
    first, second = read_dataset(duc2006)
    assert (first.id, first.title, first.query) == ("D0601A", "The wall", "Why did it fall?")
    assert first.references == ("It fell.", "The café shut.\nIt fell.")
    assert [document.id for document in first.documents] == ["X1"]
    assert (second.id, second.query, second.references) == ("D0602B", None, ())


def test_a_folder_inside_a_release_gets_its_topic(duc2006):
    assert read_cluster(duc2006 / "docs/D0601A").query == "Why did it fall?"
    assert next(read_dataset(duc2006 / "docs")).title == "The wall"


def test_peers_keep_their_lines_and_pair_with_clusters(duc2006):
    assert list(read_peers(duc2006 / "eval/ROUGE/peers").items()) == [
        ("2", {"D0601A": "One.\nTwo."}),
        ("10", {"D0601A": ""}),
        ("D", {"D0601A": "A human."}),
    ]
    with pytest.raises(InputError, match="holds no summaries"):
        read_peers(duc2006)


def test_two_copies_of_a_cluster_are_named(duc2006):
    write(duc2006, {"copy/D0601A/X1": BARE})
    with pytest.raises(InputError, match=r"copy/D0601A and .*docs/D0601A"):
        list(read_dataset(duc2006))


def test_duc_2002_has_extracts_and_abstracts(tmp_path):
    files = {
        "docs/d061j/X1": BARE,
        "docs.with.sentence.breaks/d061j/X1.S": BARE.replace("wall", "tagged"),
        "summaries/d061jb/200e": '<SUM\r\nA="2">\r\n<s num="1"> It\r\nfell.</s><s>So.</s></SUM>',
        "summaries/d061jb/400e": "<SUM><s>Longer.</s></SUM>",
        "summaries/d061jb/100": '<SUM\nSIZE="100">\n\nIn my\nwords.</SUM>',
        "summaries/d061ji/200e": "<SUM><s>Other.</s></SUM>",
    }
    (cluster,) = read_dataset(write(tmp_path, files))
    assert (cluster.id, cluster.documents[0].text) == ("d061j", "The wall fell.")
    assert cluster.references == ("It fell.\nSo.", "Other.")
    assert next(read_dataset(tmp_path, references="400e")).references == ("Longer.",)
    assert next(read_dataset(tmp_path, references=100)).references == ("In my\nwords.",)
    with pytest.raises(InputError, match=r"\(100, 200e, 400e\), not '50'"):
        next(read_dataset(tmp_path, references="50"))


def test_duc_2004_pairs_up_in_either_letter_case(tmp_path):
    files = {
        "tasks1and2/docs/d30001t/X1": BARE,
        "eval/models/2/D30001.M.100.T.A": "One.",
        "eval/models/2/d30001.m.100.t.b": "Two.",
        "eval/models/1/D30001.P.10.T.A.X1": "A headline",
        "eval/peers/2/D30001.M.100.T.65": "Three.",
    }
    (cluster,) = read_dataset(write(tmp_path, files))
    assert cluster.references == ("One.", "Two.")
    assert read_peers(tmp_path / "eval/peers/2") == {"65": {cluster.id: "Three."}}


def test_tac_has_two_clusters_a_topic(tmp_path):
    files = {
        "Guided_test_topics.xml": '<TACtaskdata><topic id = "D1101A" category = "2">'
        "<title> The wall </title><narrative>Why?</narrative></topic></TACtaskdata>",
        "docs/D1101A/D1101A-A/X1": BARE,
        "docs/D1101A/D1101A-B/X1": BARE,
        "ROUGE/models/D1101-A.M.100.A.B": "Before.",
        "ROUGE/models/D1101-B.M.100.A.B": "After.",
        "ROUGE/peers/D1101-B.M.100.A.1": "A system.",
    }
    assert [(c.id, c.query, c.references) for c in read_dataset(write(tmp_path, files))] == [
        ("D1101A-A", "Why?", ("Before.",)),
        ("D1101A-B", "Why?", ("After.",)),
    ]
    assert read_peers(tmp_path / "ROUGE/peers") == {"1": {"D1101A-B": "A system."}}
