import gzip
import json

import numpy as np
import pytest

import fasttopic as ft

REFERENCES = {
    "c1": ["The ferry sailed at noon.", "At noon a ferry left the harbour for the islands."],
    "c2": ["Storms damaged the pier.", "The old pier was damaged."],
    "c3": ["Dredging resumes in spring."],
}
GOOD = {"c1": "The ferry left at noon.", "c2": "Storms damaged a pier.", "c3": "Dredging resumes."}
POOR = {"c1": "Gulls follow the ferry.", "c2": "", "c3": "Spring is late."}


def write_records(path, *records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def records(summaries):
    return [{"format": 1, "id": name, "summary": text} for name, text in summaries.items()]


def test_means_are_plain_and_keep_an_empty_summary():
    result = ft.evaluate({"poor": POOR}, REFERENCES)
    scores = {c: ft.rouge(POOR[c], REFERENCES[c], result.metrics, jackknife=True) for c in POOR}
    assert result.per_cluster("poor") == scores
    assert scores["c2"]["rouge1"] == (0, 0, 0)
    expected = np.mean([score["rouge1"] for score in scores.values()], axis=0)
    assert result["poor"]["rouge1"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("preset", "jackknife"), [("duc", "yes"), ("default", "yes"), ("rouge-score", "no")]
)
def test_jackknifing_follows_the_preset(preset, jackknife):
    result = ft.evaluate({"good": GOOD}, REFERENCES, preset=preset)
    assert f"jackknife:{jackknife}" in result.signature


def test_intervals_hold_the_mean_and_tests_are_paired():
    result = ft.evaluate({"poor": POOR, "good": GOOD}, REFERENCES)
    low, high = result.interval("good", "rouge1")
    assert low < result["good"]["rouge1"].recall < high
    gain = result["good"]["rouge1"].fmeasure - result["poor"]["rouge1"].fmeasure
    assert result.compare("good", "poor", "rouge1", "fmeasure") == pytest.approx((gain, 2 / 2**3))


def test_statistics_depend_on_the_seed_and_not_on_order():
    references = {f"c{i}": "a b c d e f g" + " h" * i for i in range(30)}
    system = dict.fromkeys(references, "a b c")

    def interval(references, **options):
        return ft.evaluate({"s": system}, references, **options).interval("s", "rouge1")

    assert interval(references) == interval(dict(reversed(references.items())))
    assert interval(references) != interval(references, random_state=1)


def test_files_clusters_and_dictionaries_give_the_same_result(tmp_path):
    data = [{"id": c, "documents": ["Text."], "references": r} for c, r in REFERENCES.items()]
    dataset = write_records(tmp_path / "data.jsonl", *data)
    path = write_records(tmp_path / "good.jsonl", *records(GOOD))
    packed = tmp_path / "good.jsonl.gz"
    packed.write_bytes(gzip.compress(path.read_text().replace("\n", "\r\n\r\n").encode("utf-16")))
    expected = ft.evaluate({"good": GOOD}, REFERENCES).to_record()
    assert ft.evaluate(path, dataset).to_record() == expected
    assert ft.evaluate([packed], ft.read_dataset(dataset)).to_record() == expected


def test_a_text_file_has_a_line_for_each_cluster_in_the_order_of_the_data_set(tmp_path):
    references = dict(reversed(REFERENCES.items()))
    path = tmp_path / "poor.txt"
    path.write_text("".join(POOR[cluster] + "\r\n" for cluster in references), "utf-16", newline="")
    expected = ft.evaluate({"poor": POOR}, REFERENCES).to_record()
    assert ft.evaluate(path, references).to_record() == expected
    with pytest.raises(ft.InputError, match=r"poor\.txt: .* data set's 2 clusters, not 3"):
        ft.evaluate(path, {"c1": "a", "c2": "b"})


def test_records_under_any_file_name_are_not_scored_as_text(tmp_path):
    path = write_records(tmp_path / "good.txt", *records(GOOD))
    assert ft.evaluate(path, REFERENCES) == ft.evaluate({"good": GOOD}, REFERENCES)


def test_references_may_be_arrays_as_data_frames_hold_them():
    arrays = {cluster: np.array(texts, object) for cluster, texts in REFERENCES.items()}
    assert ft.evaluate({"s": GOOD}, arrays) == ft.evaluate({"s": GOOD}, REFERENCES)


def test_files_with_one_stem_go_by_their_paths(tmp_path):
    paths = [write_records(tmp_path / folder / "out.jsonl", *records(GOOD)) for folder in "ab"]
    assert list(ft.evaluate(paths, REFERENCES)) == list(map(str, paths))
    with pytest.raises(ft.InputError, match="given twice"):
        ft.evaluate([paths[0], paths[0]], REFERENCES)


def test_ids_that_do_not_pair_up_are_named():
    with pytest.raises(ft.InputError, match=r"'s' has no summary for clusters 'c2', 'c3'.*'c9'"):
        ft.evaluate({"s": {"c1": "a", "c9": "b"}}, REFERENCES)


def test_a_failed_cluster_is_an_error_or_a_counted_0(tmp_path):
    failure = {"id": "c3", "error": "no sentence fits"}
    path = write_records(tmp_path / "s.jsonl", *records(GOOD)[:2], failure)
    with pytest.raises(ft.InputError, match=r"failed on cluster 'c3' \(no sentence fits\)"):
        ft.evaluate(path, REFERENCES)
    result = ft.evaluate(path, REFERENCES, failed="zero")
    assert result["s"] == ft.evaluate({"s": GOOD | {"c3": ""}}, REFERENCES)["s"]
    assert "3 (1 failed)" in str(result)


def test_a_summary_makes_good_a_failure(tmp_path):
    path = write_records(tmp_path / "s.jsonl", {"id": "c3", "error": "x"}, *records(GOOD))
    assert ft.evaluate(path, REFERENCES) == ft.evaluate({"s": GOOD}, REFERENCES)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "c1", "summary": "again"}', "a second summary has the id 'c1'"),
        ('{"id": "c2", "summ', "not valid JSON"),
        ('{"id": "c2", "text": "a"}', 'with "id" and "summary"'),
        ('{"id": "c2", "summary": null}', "must be text"),
        ('{"summary": "a"}', 'needs the "id"'),
        ('{"format": 2, "id": "c2", "summary": "a"}', "format 1, not 2"),
    ],
)
def test_a_bad_record_is_named_by_file_and_line(tmp_path, line, message):
    path = tmp_path / "s.jsonl"
    path.write_text(f'{{"id": "c1", "summary": "a"}}\n{line}\n')
    with pytest.raises(ft.InputError, match=f"s.jsonl, line 2: .*{message}"):
        ft.evaluate(path, REFERENCES)


def test_references_that_could_only_give_0_are_refused():
    with pytest.raises(ft.InputError, match="no references for cluster 'c'"):
        ft.evaluate({"s": {"c": "a"}}, {"c": []})
    with pytest.raises(ft.InputError, match="only the default preset reads all scripts"):
        ft.evaluate({"s": {"c": "паром"}}, {"c": "паром"}, preset="duc")


def test_an_assessor_among_the_peers_is_scored_against_the_other_references(tmp_path):
    references = {"D0601A": REFERENCES["c1"], "D0602B": REFERENCES["c2"]}
    peers = {
        "D0601.M.250.A.7": GOOD["c1"],
        "D0602.M.250.B.7": "",
        "D0601.M.250.A.C": REFERENCES["c1"][0],
    }
    for name, text in peers.items():
        (tmp_path / name).write_text(text)
    result = ft.evaluate(tmp_path, references, preset="duc")
    assert list(result) == ["7", "C"]
    assert result.per_cluster("C") == {"D0601A": ft.rouge(*REFERENCES["c1"], result.metrics, "duc")}
    assert result.compare("C", "7", "rouge1").p_value == 1
