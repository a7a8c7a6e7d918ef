import os
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info

from fasttopic.batch.dispatch import MAX_JOBS_PER_TASK, dispatch
from fasttopic.batch.processes import ProcessPool, WorkerDied
from fasttopic.batch.records import Job, Outcome


@pytest.mark.parametrize("per_task", [1, 5, 1000])
def test_each_job_is_done_once_with_bounded_work_in_flight(per_task):
    drawn, done = [], []

    def jobs():
        for i in range(2000):
            drawn.append(i)
            yield Job(i, str(i), None)

    def run(task):
        return [Outcome(job.position, job.id, b"") for job in task[:per_task]]

    with ThreadPoolExecutor(2) as threads:
        for outcomes in dispatch(run, jobs(), threads, 4):
            assert len(drawn) - len(done) <= 4 * min(2 * per_task, MAX_JOBS_PER_TASK)
            done += [outcome.position for outcome in outcomes]
    assert sorted(done) == drawn == list(range(2000))


def test_an_executor_that_closes_without_answering_does_not_hang_the_job(monkeypatch):
    class Silent(Executor):
        closed = False

        def submit(self, _):
            if self.closed:
                raise RuntimeError("closed")
            self.closed = True
            return Future()

    monkeypatch.setattr("fasttopic.batch.dispatch.PROBE_SECONDS", 0.01)
    with pytest.raises(OSError, match="workers are gone"):
        list(dispatch(list, iter([Job(0, "a", None)]), Silent(), 1))


def test_a_worker_has_one_blas_thread_and_is_replaced_when_it_dies():
    with ProcessPool(1) as pool:
        with pytest.raises(WorkerDied, match="status 3"):
            pool.submit(os._exit, 3).result()
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()
        pool.submit(exec, "import scipy.linalg; print('noise', flush=True)").result()
        assert all(blas["num_threads"] == 1 for blas in pool.submit(threadpool_info).result())
        worker = pool.submit(os.getpid).result()
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
