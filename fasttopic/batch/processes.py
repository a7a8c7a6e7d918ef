"""Worker processes on this machine.

The standard library's pool imports the user's script again in each worker, breaks for good when
one worker dies, and leaves its workers behind when the parent is killed. This one does not.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue, SimpleQueue
from typing import Any

from fasttopic.parallel import collect_garbage_rarely

_THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"),
)
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerDied(RuntimeError):
    """A worker process ended in the middle of a task."""


class InlineExecutor(Executor):
    """Runs each task at once, in the calling thread."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


class ProcessPool(Executor):
    """Runs tasks in fresh interpreters of one core each, and replaces any that dies."""

    def __init__(self, n_workers: int) -> None:
        self._threads = ThreadPoolExecutor(n_workers)
        self._workers = [_Worker() for _ in range(n_workers)]
        self._idle: LifoQueue[_Worker] = LifoQueue()  # one that is warm goes before a new one
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._threads.submit(self._run, pickle.dumps((fn, args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the workers now, with whatever they are doing."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()
        for worker in self._workers:
            worker.reap()

    def _run(self, task: bytes) -> Any:
        worker = self._idle.get()
        try:
            return worker.call(task)
        finally:
            self._idle.put(worker)


class _Worker:
    """A process that starts with its first task, and again with the next if it has died."""

    def __init__(self) -> None:
        self._process: Any = None
        self._retired = False
        self._lock = threading.Lock()

    def call(self, task: bytes) -> Any:
        with self._lock:
            if self._retired:
                raise WorkerDied("the pool has shut down")
            process = self._process = self._process or _start()
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            succeeded, result = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self.reap()
            cause = (
                f"signal {-status}, {signal.strsignal(-status)}"
                if status < 0
                else f"status {status}"
            )
            raise WorkerDied(f"the worker process ended ({cause})") from None
        if not succeeded:
            raise result
        return result

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            if self._process:
                self._process.kill()

    def reap(self) -> int:
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return 0
        with suppress(OSError):
            process.stdin.close()
        process.stdout.close()
        return process.wait()


def _start() -> Any:
    return subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **dict.fromkeys(_THREAD_VARIABLES, "1")},
        process_group=0,  # Ctrl-C goes to the parent alone, which ends the workers
    )


def serve() -> None:
    """A worker's life: take tasks from standard input and answer on standard output."""
    collect_garbage_rarely()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not end up among the answers
    tasks: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent has gone, so even a task under way is of no use

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, args, kwargs = pickle.loads(tasks.get())
            answer = (True, function(*args, **kwargs))
        except Exception as error:
            answer = (False, error)
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except BrokenPipeError:
            os._exit(0)
