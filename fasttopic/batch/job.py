"""A batch job from start to end."""

import os
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from threadpoolctl import threadpool_limits

from fasttopic.batch.dispatch import dispatch
from fasttopic.batch.journal import Journal, open_journal
from fasttopic.batch.processes import InlineExecutor, ProcessPool
from fasttopic.batch.records import Job, Outcome, fingerprint, run_slice
from fasttopic.batch.sources import Clusters, open_listing
from fasttopic.corpus.datasets import Entry, refuse_duplicates
from fasttopic.corpus.folders import Skip, ignore_skipped, warn_skipped
from fasttopic.errors import InputError, InputWarning, check_integer
from fasttopic.parallel import Progress, count_jobs
from fasttopic.summarizers.recipe import Recipe


@dataclass
class BatchResult:
    """How many clusters a run summarized, found already summarized, and wrote errors for."""

    done: int = 0
    skipped: int = 0
    failed: int = 0
    first_error: str | None = None

    def __str__(self) -> str:
        return f"{self.done} done, {self.skipped} skipped, {self.failed} failed"


def run_batch(
    clusters: Clusters,
    output: str | os.PathLike[str],
    *,
    n_jobs: int | None = -1,
    executor: Executor | None = None,
    shard: tuple[int, int] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> BatchResult:
    """Summarize every cluster into a JSON Lines file, or finish a run that was interrupted.

    A cluster that fails gets an error record and is tried again by the next run. The finished
    file is in the order of the data set, and is the same however the work was spread.

    Args:
        clusters: A data set's path, what `read_dataset` returns, or any iterable of `Cluster`s.
        output: Records already there are kept if their settings and input are this job's.
        n_jobs: Worker processes; -1 for every core, 1 for none. With `executor`, its workers.
        executor: Runs the work in their place, such as Dask's `client.get_executor()`.
        shard: `(i, n)` does every nth cluster. Number the shards from 0 or from 1.
        overwrite: Start again, whatever the output holds.
        progress: Called with the clusters finished in this run and their total.
        **options: The budget, method and other keywords of `summarize`.
    """
    recipe = Recipe.create(**options)
    return run_recipe(recipe, clusters, output, n_jobs, executor, shard, overwrite, progress)


def run_recipe(
    recipe: Recipe,
    clusters: Clusters,
    output: str | os.PathLike[str],
    n_jobs: int | None,
    executor: Executor | None,
    shard: tuple[int, int] | None,
    overwrite: bool,
    progress: Progress | None,
) -> BatchResult:
    """Do `run_batch` with settings that are already checked."""
    n_workers = count_jobs(n_jobs)
    share = _check_shard(shard)
    output = Path(output)
    with ExitStack() as stack:
        list_entries = stack.enter_context(open_listing(clusters, output))
        journal = stack.enter_context(open_journal(output, recipe.settings(), overwrite))
        listed = enumerate(refuse_duplicates(list_entries(ignore_skipped)))
        total, skipped = _survey(islice(listed, *share), journal)
        journal.begin()

        result = BatchResult(skipped=skipped)
        # One task for each worker to do and one for it to find waiting.
        max_tasks = 1 if executor is None and n_workers == 1 else 2 * n_workers
        if executor is None:
            pool = InlineExecutor() if n_workers == 1 else ProcessPool(n_workers)
            executor = stack.enter_context(pool)
        stack.enter_context(threadpool_limits(1))
        jobs = _missing(islice(enumerate(list_entries(warn_skipped)), *share), journal)
        finished = dispatch(partial(run_slice, recipe), jobs, executor, max_tasks)
        for outcomes in stack.enter_context(closing(finished)):
            journal.append(outcomes)
            _count(outcomes, result)
            if progress is not None:
                progress(result.done + result.failed, total - skipped)
        journal.tidy()
    return result


def _check_shard(shard: tuple[int, int] | None) -> tuple[int, None, int]:
    """The shard as arguments to `islice`. Shards 0 and n are one, so both numberings work."""
    if shard is None:
        return 0, None, 1
    if not isinstance(shard, tuple | list) or len(shard) != 2:
        raise InputError(f"shard must be a pair such as (1, 8), not {shard!r}")
    count = check_integer("the number of shards", shard[1], 1, 10**9)
    return (check_integer("shard", shard[0], 0, count) - 1) % count, None, count


def _survey(entries: Iterable[tuple[int, Entry]], journal: Journal) -> tuple[int, int]:
    """Count the clusters and those already done, which must not have changed since."""
    total = done = 0
    for position, entry in entries:
        total += 1
        if (stored := journal.input_of(entry.id)) is None:
            continue
        if fingerprint(entry.read(ignore_skipped)) != stored:
            raise journal.refusal(f"was made from other input: cluster {entry.id!r} has changed")
        journal.keep(entry.id, position)
        done += 1
    return total, done


def _missing(entries: Iterable[tuple[int, Entry]], journal: Journal) -> Iterator[Job]:
    for position, entry in entries:
        if journal.input_of(entry.id) is None:
            try:
                parse = entry.fetch(warn_skipped)
            except InputError as error:
                parse = partial(_fail, error)
            yield Job(position, entry.id, parse)


def _fail(error: InputError, _: Skip) -> NoReturn:
    raise error


def _count(outcomes: Iterable[Outcome], result: BatchResult) -> None:
    for outcome in outcomes:
        for message in outcome.warnings:
            warnings.warn(message, InputWarning, stacklevel=4)
        if outcome.error is None:
            result.done += 1
        else:
            result.failed += 1
            result.first_error = result.first_error or f"{outcome.id}: {outcome.error}"
