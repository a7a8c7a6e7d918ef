import pytest

import fasttopic as ft
from fasttopic.corpus.pooled import read_corpus

TEXTS = ["Boats sank.", "Pears rot.", "Nets tore."]
FILES = {
    "rows.csv": "text\nBoats sank.\nPears rot.\nNets tore.\n",
    "groups.csv": "cluster,text,query\na,Boats sank.,Why?\nb,Pears rot.,How?\na,Nets tore.,\n",
    "documents.jsonl": '{"text": "Boats sank."}\n{"text": "Pears rot."}\n{"text": "Nets tore."}\n',
    "clusters.jsonl": '{"documents": ["Boats sank."]}\n{"documents": ["Pears rot.", "Nets tore."]}',
}


def texts_of(*paths, **options):
    return [document.text for document in read_corpus(*map(str, paths), **options).documents]


@pytest.mark.parametrize("name", FILES)
def test_documents_come_in_the_order_of_the_file_with_or_without_clusters(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert texts_of(tmp_path / name) == TEXTS


def test_kinds_of_path_mix_and_a_data_sets_documents_name_their_cluster(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/a.txt").write_text("Homes flooded.")
    (tmp_path / "set.jsonl").write_text(FILES["clusters.jsonl"])
    corpus = read_corpus(str(tmp_path / "folder"), str(tmp_path / "set.jsonl"))
    assert [document.id for document in corpus.documents] == ["a.txt", "1/0", "2/0", "2/1"]


def test_a_nist_release_gives_its_documents_and_not_its_references(tmp_path):
    (tmp_path / "docs/D0601A").mkdir(parents=True)
    (tmp_path / "docs/D0601A/X1").write_text("<DOC><DOCNO>X1</DOCNO><TEXT>Boats sank.</TEXT></DOC>")
    (tmp_path / "D0601.M.250.A.B").write_text("A reference.")
    assert [text.strip() for text in texts_of(tmp_path)] == ["Boats sank."]


def test_the_column_of_texts_can_be_named(tmp_path):
    (tmp_path / "table.csv").write_text("stars,remark\n5,Boats sank.\n")
    assert texts_of(tmp_path / "table.csv", text_column="remark") == ["Boats sank."]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.txt"])
def test_a_missing_or_empty_file_is_named(tmp_path, name):
    with pytest.raises(ft.InputError, match=name):
        texts_of(tmp_path / name)
    (tmp_path / name).touch()
    with pytest.raises(ft.InputError, match=name):
        texts_of(tmp_path / name)
