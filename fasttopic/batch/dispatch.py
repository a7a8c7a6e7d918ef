"""Keeping an executor busy, with a bounded amount of work in flight."""

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle

from fasttopic.batch.records import Job, Outcome, failure
from fasttopic.errors import InputError

MAX_JOBS_PER_TASK = 64
PROBE_SECONDS = 5

Run = Callable[[Sequence[Job]], list[Outcome]]


class _Task:
    """A call that travels as plain bytes, and is unpacked only once it runs.

    cloudpickle can send a tokenizer from a script or notebook. And a module that is missing on
    the other side then fails the task, where it would end a Dask worker.
    """

    def __init__(self, run: Run, jobs: list[Job]) -> None:
        self._call = partial(run, jobs)

    def __call__(self) -> list[Outcome]:
        return self._call()

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            return partial, (_unpack_and_call, cloudpickle.dumps(self._call))
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"the options cannot go to a worker ({error}); use n_jobs=1") from None


def _unpack_and_call(packed: bytes) -> list[Outcome]:
    return pickle.loads(packed)()


def _submit(executor: Executor, task: Callable[[], list[Outcome]]) -> Future[list[Outcome]]:
    try:
        return executor.submit(task)
    except InputError:
        raise
    except Exception as error:  # each kind of executor has its own way to say that it is broken
        raise BrokenExecutor(str(error).partition("\n")[0][:200]) from error


def dispatch(
    run: Run,
    jobs: Iterator[Job],
    executor: Executor,
    max_tasks: int,
) -> Generator[list[Outcome], None, None]:
    """Yield an outcome for every job, as tasks finish, with at most `max_tasks` in flight.

    `run` may hand back only the first few jobs of a task. The rest are sent again, and the next
    tasks are sized by how many it did, so small clusters travel in bulk and large ones alone.
    The jobs of a lost task are each tried once more alone, so only the one to blame fails.
    """
    unfinished: deque[Job] = deque()
    suspects: deque[Job] = deque()
    flying: dict[Future[list[Outcome]], tuple[list[Job], bool]] = {}
    landed: SimpleQueue[Future[list[Outcome]]] = SimpleQueue()
    size = 1

    def next_task() -> tuple[list[Job], bool]:
        if suspects:
            return [suspects.popleft()], True
        task = [unfinished.popleft() for _ in range(min(size, len(unfinished)))]
        return task + list(islice(jobs, size - len(task))), False

    try:
        while True:
            while len(flying) < max_tasks and (work := next_task())[0]:
                future = _submit(executor, _Task(run, work[0]))
                flying[future] = work
                future.add_done_callback(landed.put)
            if not flying:
                return
            try:
                future = landed.get(timeout=PROBE_SECONDS)
            except Empty:
                # Dask never settles its futures once the scheduler is lost, but it refuses work.
                _submit(executor, list)
                continue
            task, last_try = flying.pop(future)
            try:
                outcomes = future.result()
            except Exception as error:
                if last_try:
                    yield [failure(task[0].position, task[0].id, error)]
                else:
                    suspects.extend(task)
                continue
            unfinished.extend(task[len(outcomes) :])
            size = min(len(outcomes) * (2 if len(outcomes) == len(task) else 1), MAX_JOBS_PER_TASK)
            yield outcomes
    except BrokenExecutor as error:
        flying.clear()  # cancelling would only raise again
        raise OSError(f"the workers are gone ({error}); run the job again to resume") from error
    finally:
        for future in flying:
            future.cancel()
