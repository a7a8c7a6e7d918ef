import gzip
import io
import json
import os
import sys

import pytest

from fasttopic import InputError, InputWarning, read_cluster
from fasttopic.corpus import decoding, folders

TEXT = "The café’s owner said “no” – twice.\n\nHer naïve rival paid €5 for a crêpe and left.\n"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def ids(cluster):
    return [document.id for document in cluster.documents]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends_give_the_clean_text(tmp_path, encoding, newline):
    write(tmp_path, {"a.txt": TEXT.replace("\n", newline).encode(encoding)})
    assert read_cluster(tmp_path).documents[0].text == TEXT


def test_terminal_colours_and_padding_are_dropped(tmp_path):
    write(tmp_path, {"a.txt": f"\x1b[1;32m{TEXT}\x1b[0m{TEXT}\0"})
    assert read_cluster(tmp_path).documents[0].text == TEXT * 2


def test_a_given_encoding_is_used_and_checked(tmp_path):
    path = write(tmp_path, {"a.txt": "Да".encode("koi8-r"), "b": PICTURE}) / "a.txt"
    assert read_cluster(path, encoding="koi8-r").documents[0].text == "Да"
    with pytest.raises(InputError, match=r"a\.txt: not valid utf-8"):
        read_cluster(path, encoding="utf-8")
    with pytest.raises(InputError, match="b: not a text file"):
        read_cluster(tmp_path / "b", encoding="latin-1")
    for name in ("klingon", "rot13"):
        with pytest.raises(InputError, match="encoding must be"):
            read_cluster(path, encoding=name)


def test_ids_and_order_do_not_depend_on_where_the_folder_is(tmp_path, monkeypatch):
    files = {"sub/a.txt": "Four.", "Part10.txt": "Three.", "part2.txt.gz": gzip.compress(b"Two.")}
    first = write(tmp_path / "here" / "news", files)
    monkeypatch.chdir(write(tmp_path / ".there" / "news", dict(reversed(files.items()))))
    assert ids(read_cluster(first)) == ["part2.txt.gz", "Part10.txt", "sub/a.txt"]
    assert read_cluster(first) == read_cluster(".") == read_cluster("../news/")


def test_named_files_keep_their_order_and_are_read_once(tmp_path):
    write(tmp_path, {"x/a.txt": "One.", "y/a.txt": "Two."})
    cluster = read_cluster(tmp_path / "y/a.txt", tmp_path / "x", tmp_path / "y")
    assert ids(cluster) == ["y/a.txt", "x/a.txt"]


def test_a_folder_names_what_it_skips_unless_it_is_hidden(tmp_path):
    hidden = dict.fromkeys([".DS_Store", "Thumbs.db", "~$a.docx", "a.txt~", ".git/HEAD"], "Junk.")
    skipped = {"empty.txt": "", "logo.svg": "<svg/>", "picture": PICTURE, "settings.json": "{}"}
    write(tmp_path, {"a.txt": TEXT, **hidden, **skipped})
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "dangling").symlink_to("nowhere")
    with pytest.warns(InputWarning) as caught:
        assert ids(read_cluster(tmp_path)) == ["a.txt"]
    named = {str(warning.message).split(": ")[0] for warning in caught}
    assert named == {f"skipped {tmp_path / name}" for name in [*skipped, "pipe", "dangling"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", " \n", "holds no text"),
        ("empty.md", "```\ncode\n```", "holds no text"),
        ("empty.jsonl", "", "holds no text"),
        ("empty.csv", "", "holds no text"),
        ("missing.txt", None, "No such file"),
        ("picture.txt", PICTURE, "not a text file"),
        ("letter.rtf", r"{\rtf1 Hello}", "not read"),
        ("cut.txt.gz", gzip.compress(TEXT.encode())[:30], "damaged gzip"),
        ("deep.json", "[" * 100_000, "nests deeper"),
        ("two.jsonl", '{"documents": ["A."]}\n{"documents": ["B."]}', "fasttopic batch"),
        ("two.csv", "cluster,text\na,One.\nb,Two.", "fasttopic batch"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unusable_file_gets_one_line_with_its_name(tmp_path, name, content, cause):
    write(tmp_path, {} if content is None else {name: content})
    with pytest.raises(InputError, match=rf"\A\S*{name}: .*{cause}.*\Z"):
        read_cluster(tmp_path / name)


def test_an_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path.name}: holds no text files"):
        read_cluster(tmp_path)


@pytest.mark.parametrize("piped", [TEXT, json.dumps({"documents": [TEXT]})])
def test_a_dash_is_standard_input(monkeypatch, piped):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode("utf-16"))))
    assert read_cluster("-").documents[0].text == TEXT


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_file_brings_its_query_and_sentences(tmp_path, indent):
    record = {"id": 4, "query": "Why?", "documents": ["Bare.", {"sentences": ["a b", "c"]}]}
    cluster = read_cluster(
        write(tmp_path, {"c.json": json.dumps(record, indent=indent)}) / "c.json"
    )
    assert (cluster.id, cluster.query) == ("4", "Why?")
    assert cluster.documents[1].sentences == ((0, 3), (4, 5))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '["One.", "Two."]'),
        ("a.jsonl", '{"text": "One."}\n{"text": "Two."}'),
        ("a.csv", "Stars,Review\n5,One.\n1,Two."),
    ],
)
def test_a_list_of_documents_is_one_cluster(tmp_path, name, content):
    cluster = read_cluster(write(tmp_path, {name: content}) / name)
    assert [document.text for document in cluster.documents] == ["One.", "Two."]


def test_links_that_loop_or_lead_upward_are_not_followed(tmp_path):
    folder = write(tmp_path, {"news/a.txt": "One.", "outside.txt": "Two."}) / "news"
    (folder / "self").symlink_to(".")
    (folder / "up").symlink_to("..")
    assert ids(read_cluster(folder)) == ["a.txt"]


def test_folders_past_the_depth_limit_are_refused(tmp_path):
    write(tmp_path, {"d/" * (folders.MAX_DEPTH + 1) + "a.txt": "Deep."})
    assert len(read_cluster(tmp_path / "d").documents) == 1
    with pytest.raises(InputError, match="limit of 32"):
        read_cluster(tmp_path)


def test_the_size_limit_counts_unpacked_bytes_and_whole_clusters(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 2**20)
    half = b"a b " * 150_000
    write(tmp_path, {"packed.gz": gzip.compress(half * 2), "c/a.txt": half, "c/b.txt": half})
    with pytest.raises(InputError, match="1 MB for one file"):
        read_cluster(tmp_path / "packed.gz")
    with pytest.raises(InputError, match="1 MB for one cluster"):
        read_cluster(tmp_path / "c")
