import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import fasttopic as ft
from tests.batch.clusters import Crash, make_records, read_lines, write_lines

OPTIONS = {"method": "lead", "words": 25, "n_jobs": 1}
RECORDS = make_records(12)


@pytest.fixture
def data(tmp_path):
    return write_lines(tmp_path / "data.jsonl", RECORDS)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def run(clusters, output, **options):
    result = ft.run_batch(clusters, output, **{**OPTIONS, **options})
    return result.done, result.skipped, result.failed


def test_records_are_those_of_summarize(data, out):
    calls = []
    assert run(data, out, progress=lambda *call: calls.append(call)) == (12, 0, 0)
    assert calls[-1] == (12, 12)
    for cluster, record in zip(ft.read_dataset(data), read_lines(out), strict=True):
        del record["input"]
        assert record == ft.summarize(cluster, **OPTIONS).to_record()


def test_records_do_not_depend_on_how_the_work_is_spread(data, tmp_path):
    def lines(clusters, **options):
        run(clusters, tmp_path / "out", method="plsa", n_topics=4, overwrite=True, **options)
        return (tmp_path / "out").read_bytes().splitlines()

    expected = lines(data)
    assert len(expected) == 12
    assert lines(data, n_jobs=2) == expected
    with ThreadPoolExecutor(3) as threads:
        assert lines(data, executor=threads, n_jobs=3) == expected
    assert lines(list(ft.read_dataset(data))[::-1]) == expected[::-1]
    assert lines(cluster for cluster in ft.read_dataset(data)) == expected
    for numbers in (range(5), range(1, 6)):
        shards = [line for i in numbers for line in lines(data, shard=(i, 5))]
        assert sorted(shards) == sorted(expected)


def test_a_file_cut_anywhere_resumes_to_the_same_bytes(data, out):
    run(data, out)
    whole = out.read_bytes()
    line = whole.index(b"\n") + 1
    for size in (0, 1, 15, line - 1, line, line + 1, len(whole) // 2, len(whole) - 1, len(whole)):
        for tail in (b"", b"\0" * 9):
            out.write_bytes(whole[:size] + tail)
            kept = whole[:size].count(b"\n")
            assert run(data, out) == (12 - kept, kept, 0)
            assert out.read_bytes() == whole


def test_joined_shards_are_checked_completed_and_put_in_order(data, out, tmp_path):
    run(data, tmp_path / "whole")
    for i in (3, 1):
        run(data, tmp_path / str(i), shard=(i, 3))
    out.write_bytes((tmp_path / "3").read_bytes() + (tmp_path / "1").read_bytes())
    out.chmod(0o600)
    assert run(data, out) == (4, 8, 0)
    assert out.read_bytes() == (tmp_path / "whole").read_bytes()
    assert out.stat().st_mode & 0o777 == 0o600


def test_bad_lines_cost_error_records_that_the_next_run_replaces(data, out, tmp_path):
    run(data, tmp_path / "whole")
    broken = [RECORDS[0], '{"id": "c1", "docu', {"id": "c2", "documents": [" "]}, *RECORDS[3:]]
    assert run(write_lines(data, broken), out) == (10, 0, 2)
    assert run(data, out) == (0, 10, 2)
    errors = [record for record in read_lines(out) if "error" in record]
    assert [(record["id"], len(record)) for record in errors] == [("line 2", 2), ("c2", 2)]
    assert run(write_lines(data, RECORDS), out) == (2, 10, 0)
    assert out.read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (RECORDS, {"words": 30}, "other settings .words 25, not 30"),
        (RECORDS, {"method": "plsa"}, "other settings .method"),
        (RECORDS, {"random_state": 1}, "other settings"),
        (RECORDS, {"shard": (1, 2)}, "not in this data set or shard"),
        (RECORDS[1:], {}, "'c0', which is not in this data set"),
        ([*RECORDS[:-1], {**RECORDS[-1], "query": "Why?"}], {}, "'c11' has changed"),
        ([*RECORDS[:-1], {"id": "c11", "documents": ["New."]}], {}, "'c11' has changed"),
    ],
)
def test_other_settings_or_input_are_refused_and_change_nothing(
    data, out, records, options, message
):
    run(data, out)
    before = out.read_bytes()
    with pytest.raises(ft.InputError, match=message):
        run(write_lines(data, records), out, **options)
    assert out.read_bytes() == before
    assert run(data, out, overwrite=True, **options)[1:] == (0, 0)


def test_added_clusters_and_new_references_are_no_change(data, out):
    run(data, out)
    grown = [{**record, "references": ["Any."]} for record in make_records(14)]
    assert run(write_lines(data, grown[::-1]), out) == (2, 12, 0)


@pytest.mark.parametrize("content", ["My notes", "a\nb\n", json.dumps(RECORDS[0]), "[1]\n"])
def test_another_file_is_overwritten_only_when_asked(data, out, content):
    out.write_text(content)
    with pytest.raises(ft.InputError, match="not a batch record"):
        run(data, out)
    assert out.read_text() == content
    assert run(data, out, overwrite=True) == (12, 0, 0)


def test_the_input_is_never_the_output(data, out):
    os.link(data, out)
    with pytest.raises(ft.InputError, match="part of the data set"):
        run(data, out, overwrite=True)
    assert read_lines(data) == RECORDS


def test_duplicate_ids_stop_the_job_before_it_writes(data, out):
    with pytest.raises(ft.InputError, match=r"'c0': .*line 1 and .*line 13"):
        run(write_lines(data, [*RECORDS, RECORDS[0]]), out)
    assert not out.exists()


def test_two_jobs_cannot_write_one_file(data, out, tmp_path):
    (tmp_path / "link").symlink_to(out)

    def second_job(*_):
        with pytest.raises(ft.InputError, match="another job"):
            run(data, tmp_path / "link", overwrite=True)

    assert run(data, out, progress=second_job) == (12, 0, 0)


def test_a_dead_worker_costs_only_the_cluster_that_killed_it(data, out, tmp_path):
    records = make_records(40)
    records[20]["documents"].append("The poison was there.")
    crash = Crash(write_lines(tmp_path / "fuse", []))
    assert run(write_lines(data, records), out, n_jobs=2, tokenizer=crash) == (39, 0, 1)
    assert "signal 9" in read_lines(out)[20]["error"]


def test_an_executor_that_takes_no_more_work_stops_the_job(data, out):
    with ThreadPoolExecutor(1) as threads, pytest.raises(OSError, match="again to resume"):
        run(data, out, executor=threads, progress=lambda *_: threads.shutdown())
    assert run(data, out)[1] > 0


def test_skipped_files_are_named_and_an_empty_folder_is_an_error_record(tmp_path, out):
    for name in ("a", "b"):
        (tmp_path / "set" / name).mkdir(parents=True)
    (tmp_path / "set/a/text.txt").write_text(RECORDS[0]["documents"][0])
    (tmp_path / "set/a/empty.txt").touch()
    with pytest.warns(ft.InputWarning, match="empty.txt") as caught:
        assert run(tmp_path / "set", out) == (1, 0, 1)
    assert len(caught) == 1


def test_a_script_needs_no_main_guard_and_may_pass_a_lambda(data, out, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, fasttopic.batch\n"
        "assert 'numba' not in sys.modules\n"
        "split = lambda text: text.split()\n"
        "print(fasttopic.run_batch(*sys.argv[1:], method='lead', n_jobs=2, tokenizer=split))"
    )
    done = subprocess.run([sys.executable, script, data, out], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("12 done, 0 skipped, 0 failed\n", "")


@pytest.mark.parametrize("shard", [(3, 2), (-1, 2), (0, 0), "1/2"])
def test_an_impossible_shard_is_refused(data, out, shard):
    with pytest.raises(ft.InputError, match="shard"):
        run(data, out, shard=shard)
