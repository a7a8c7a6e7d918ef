import csv
import gzip
import io
import json
import unicodedata

import pytest

from fasttopic import Cluster, Document, InputError, InputWarning, read_dataset
from fasttopic.corpus import tables
from fasttopic.corpus.folders import ignore_skipped
from fasttopic.corpus.jsonl import read_json_lines
from tests.corpus.test_files import write

LONG = 'The café’s owner said "no", twice; then she left.\nHer naïve rival paid €5 for a crêpe.'
CLUSTERS = [
    Cluster([Document(LONG, "a", "Shut", "2031-03-25"), Document("Two.", "b")], "c1", query="Why?"),
    Cluster([Document("Three.", "a", None, "2031-02-01")], "007"),
]
RECORDS = [
    {
        "id": "c1",
        "query": "Why?",
        "documents": [
            {"id": "a", "title": "Shut", "date": "2031-03-25", "text": LONG},
            {"id": "b", "text": "Two.", "url": None},
        ],
    },
    {
        "id": "007",
        "references": None,
        "documents": [{"id": "a", "date": "2031-02-01", "text": "Three."}],
    },
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
ROWS = [
    ["cluster", "id", "title", "date", "text", "query"],
    ["c1", "a", "Shut", "2031-03-25", LONG, "Why?"],
    ["007", "a", "", "2031-02-01", "Three.", ""],
    ["c1", "b", "", "", "Two.", "Why?"],
]


def table(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def read(folder, name, content, **options):
    return list(read_dataset(write(folder, {name: content}) / name, **options))


def outcomes(folder, name, content):
    """Each cluster's texts, or the error that it raises."""
    found = {}
    for entry in read_dataset(write(folder, {name: content}) / name).entries(ignore_skipped):
        try:
            found[entry.id] = [document.text for document in entry.read(ignore_skipped).documents]
        except InputError as error:
            found[entry.id] = str(error)
    return found


VARIATIONS = {
    "clean.jsonl": LINES,
    "packed.JSONL.gz": gzip.compress(LINES.encode()),
    "windows.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "powershell.jsonl": LINES.encode("utf-16"),
    "legacy.ndjson": LINES.rstrip().encode("cp1252"),
    "lines.json": LINES,
    "list.json": json.dumps(RECORDS, indent=1),
    "list.jsonl": json.dumps(RECORDS),
    "decomposed.jsonl": unicodedata.normalize("NFD", LINES),
    "decomposed.csv": unicodedata.normalize("NFD", table()),
    "clean.csv": table(),
    "packed.csv.gz": gzip.compress(table().encode()),
    "quoted.csv": table(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "european.csv": ("sep=;\n" + table(delimiter=";")).encode("cp1252"),
    "unicode.tsv": table(delimiter="\t").encode("utf-16"),
    "headers.csv": table(
        [["Cluster ID", "Doc_Id", "Headline", "DATE", " Text ", "Question"], *ROWS[1:]]
    ),
    "titled.csv": table([["Text", ""], [], ROWS[0], [""] * 6, *ROWS[1:], ROWS[0], []]),
    "padded.csv": table([["", *row, ""] for row in ROWS]),
    "day-first.csv": table()
    .replace("2031-03-25", "25/03/2031")
    .replace("2031-02-01", "01/02/2031"),
    "month-first.csv": table().replace("2031-03-25", "3/25/31").replace("2031-02-01", "2/1/31"),
}


@pytest.mark.parametrize("name", VARIATIONS)
def test_ordinary_variations_give_the_clean_clusters(tmp_path, name):
    assert read(tmp_path, name, VARIATIONS[name]) == CLUSTERS


def test_clusters_are_read_lazily_and_numbered_if_they_have_no_id(tmp_path):
    write(tmp_path, {"a.jsonl": '\n{"documents": ["One."], "references": "A\\nB"}\n{"docu'})
    clusters = read_dataset(tmp_path / "a.jsonl")
    assert next(clusters) == Cluster(["One."], "1", references=["A\nB"])
    with pytest.raises(InputError, match=r"a\.jsonl, line 3: not valid JSON"):
        next(clusters)


def test_own_spans_move_with_accents_that_are_composed(tmp_path):
    record = {
        "documents": [{"text": "Cafe\u0301 shut. We left.", "sentences": [[0, 11], [12, 20]]}]
    }
    (document,) = read(tmp_path, "a.jsonl", json.dumps(record))[0].documents
    assert [document.text[a:b] for a, b in document.sentences] == ["Café shut.", "We left."]


def test_a_damaged_line_does_not_change_how_the_others_are_decoded(tmp_path):
    write(tmp_path, {"a.jsonl": b'"caf\xc3\n' + '"café\u2028"\n'.encode()})
    (_, broken), whole = read_json_lines(tmp_path / "a.jsonl")
    assert isinstance(broken, InputError)
    assert "line 1" in str(broken)
    assert whole == (2, "café\u2028")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[1]", "must be an object"),
        ('{"text": "a"}', '"documents"'),
        ('{"documents": "a"}', "documents must be a list"),
        ('{"documents": []}', "at least one"),
        ('{"documents": ["a", {"text": 5}]}', "document 1: text must be a string"),
        ('{"documents": ["a"], "id": []}', "id must be"),
        ('{"documents": ["a"], "query": 5}', "query must be"),
        ("1" * 5000, "too many digits"),
    ],
    ids=range(8),
)
def test_a_bad_cluster_is_named_by_its_line(tmp_path, line, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        read(tmp_path, "a.jsonl", LINES + line)


def test_two_clusters_with_one_id_are_both_named(tmp_path):
    with pytest.raises(InputError, match=r"id 'c1': .*line 1 and .*line 3"):
        read(tmp_path, "a.jsonl", LINES * 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", "\n", "holds no clusters"),
        ("a.txt", "Plain prose.", "not JSON Lines"),
        ("a.csv", "cluster,text\n", "holds no clusters"),
        ("a.csv", "id,text\n1,a", "--cluster-column"),
        ("a.csv", "cluster;words\n1;a", "cluster, words; name it with --text-column"),
        ("a.csv", "cluster,text,query\n1,a,Why?\n1,b,How?", "more than one query"),
        ("a.csv", "cluster,text,date\n1,a,01/02/2031", "line 2: .*--date-format"),
        ("a.csv", "cluster,text\n" + 'a","b\n' * 200, "over 100 broken rows"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_used_says_what_to_do(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


def test_columns_and_dates_can_be_named(tmp_path):
    options = {"cluster_column": "ID", "text_column": "Title", "date_format": "%m/%d/%Y"}
    clusters = read(tmp_path, "a.csv", "id,title,text,date\n1,a,b,01/02/2031", **options)
    assert clusters == [Cluster([Document("a", date="2031-01-02")], "1")]


@pytest.mark.parametrize("first", ['["a", "list"]', "{", '{"id": "x",', "# a comment"])
def test_a_broken_first_line_costs_only_itself(tmp_path, first):
    assert list(outcomes(tmp_path, "a.jsonl", f"{first}\n{LINES}")) == ["line 1", "c1", "007"]


def test_a_broken_row_costs_only_its_cluster(tmp_path):
    content = 'cluster,text\na,"Open\nb,"Fine, too"\nc,No, quotes\n,Orphan\nd,\ne,Last'
    found = outcomes(tmp_path, "a.csv", content)
    assert (found["b"], found["e"]) == (["Fine, too"], ["Last"])
    assert "line 2: a quote is left open" in found["a"]
    assert "line 4: more cells" in found["c"]
    assert "cell is empty" in found["line 5"]
    assert "has no text" in found["d"]


def test_quotes_in_unquoted_tsv_are_text(tmp_path):
    texts = ['"It works," she said.', '"Unclosed', 'Closed"']
    content = "cluster\ttext\n" + "".join(f"a\t{text}\n" for text in texts)
    assert outcomes(tmp_path, "a.tsv", content) == {"a": texts}


def test_a_long_cell_and_a_late_accent_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_SAMPLE_BYTES", 1000)
    rows = [["cluster", "text"], *[["a", "Plain."]] * 200, ["b", "word " * 50_000], ["c", LONG]]
    assert read(tmp_path, "a.csv", table(rows).encode())[2].documents[0].text == LONG


def test_a_folder_of_folders_has_a_cluster_in_each(tmp_path):
    write(tmp_path, {"d100/a.txt": "One.", "d20/sub/b.md": "*Two.*", "README": "Notes."})
    with pytest.warns(InputWarning, match="README: not in a cluster's folder"):
        clusters = list(read_dataset(tmp_path))
    assert clusters == [
        Cluster([Document("Two.", "sub/b.md")], "d20"),
        Cluster([Document("One.", "a.txt")], "d100"),
    ]
    with pytest.raises(InputError, match="fasttopic summarize"):
        next(read_dataset(tmp_path / "d100"))
    with pytest.raises(InputError, match="missing: No such file"):
        read_dataset(tmp_path / "missing")
