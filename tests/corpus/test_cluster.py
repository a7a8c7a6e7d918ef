import datetime
import pickle

import numpy as np
import pytest

from fasttopic import Cluster, Document, InputError
from fasttopic.corpus.files import as_cluster

DAY = datetime.date(1999, 7, 31)


@pytest.mark.parametrize(
    "date",
    [
        *(DAY, datetime.datetime(1999, 7, 31, 8, 30), np.datetime64("1999-07-31"), 19990731),
        *(36372, 933409800, 933409800000),
        *("1999-07-31", "1999-07-31T08:30:00Z", "31/07/1999", "7/31/1999 8:30 PM", "31.7.1999"),
        *("July 31, 1999", "31 Jul 1999", "Sat, 31 Jul 1999 08:30:00 GMT"),
    ],
)
def test_a_date_with_one_meaning_is_converted(date):
    converted = Document("a", date=date).date
    assert (converted, type(converted)) == (DAY, datetime.date)


def test_an_ambiguous_date_is_refused_with_both_meanings():
    with pytest.raises(InputError, match="2024-01-02 or 2024-02-01"):
        Document("a", date="01/02/2024")


def test_fields_are_normalised():
    document = Document("One. Two.", np.int64(7), " A\n title ", "", [[0, 4], np.array([5, 9])])
    assert document == Document("One. Two.", "7", "A title", None, ((0, 4), (5, 9)))
    cluster = Cluster([document], 3.0, float("nan"), " ", ["A\nB"])
    assert cluster == Cluster((document,), "3", references=("A\nB",))
    assert hash(pickle.loads(pickle.dumps(cluster))) == hash(cluster)


def test_half_an_emoji_is_replaced_in_place():
    assert Document("a\ud83db").text == "a\ufffdb"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": None}, "text must be a string"),
        ({"text": b"abc"}, "text must be a string"),
        ({"id": True}, "id must be"),
        ({"title": ["a"]}, "title must be"),
        ({"date": "soon"}, "date must be"),
        ({"sentences": ["ab"]}, "from_sentences"),
        ({"sentences": [(0, 1.5)]}, "spans"),
        ({"sentences": [(0, 7)]}, "6 characters"),
        ({"sentences": [(-1, 2)]}, "follow one another"),
        ({"sentences": [(2, 2)]}, "follow one another"),
        ({"sentences": [(0, 4), (3, 6)]}, "follow one another"),
    ],
)
def test_a_bad_field_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        Document(**{"text": "abcdef", **fields})


def test_own_sentences_become_spans():
    document = Document.from_sentences([" Dr. Ode came. He sat ", "", "no stop"], id="a")
    spans = [document.text[start:end] for start, end in document.sentences]
    assert spans == ["Dr. Ode came. He sat", "no stop"]
    with pytest.raises(InputError, match="must be a list"):
        Document.from_sentences("One string.")


def test_every_document_gets_an_id_of_its_own():
    ids = [None, "a", "a", "0", "a#2", None]
    cluster = Cluster([Document("x", name) for name in ids])
    assert [d.id for d in cluster.documents] == ["0#2", "a", "a#3", "0", "a#2", "5"]
    assert Cluster(cluster.documents) == cluster


def test_as_cluster_takes_strings_documents_and_paths(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("From a file.")
    assert as_cluster(str(path)).documents == (Document(str(path), "0"),)
    assert as_cluster(path).documents == (Document("From a file.", "a.txt"),)
    mixed = as_cluster(iter(["Bare.", Document("Named.", "n"), path]))
    assert [d.id for d in mixed.documents] == ["0", "n", "a.txt"]
    assert as_cluster(mixed) is mixed
    assert as_cluster(np.array(["One.", "Two."])) == Cluster(["One.", "Two."])


@pytest.mark.parametrize(
    "given", [None, 3, b"a", [], {"a": "b"}, {"a"}, ["a", None], [["a"]], [Cluster(["a"])]]
)
def test_as_cluster_refuses_anything_else(given):
    with pytest.raises(InputError, match="document"):
        as_cluster(given)
