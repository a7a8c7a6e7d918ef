"""Workers on other machines, through a Dask scheduler."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from fasttopic.errors import InputError, import_extra


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield an executor on the scheduler at `address`, and how many threads its workers have."""
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        # Dask would otherwise hash every task's text to name it.
        yield client.get_executor(pure=False), sum(client.nthreads().values())
