"""Workers on other machines, through a Dask scheduler."""

import importlib.metadata
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

import fasttopic
from fasttopic.errors import InputError, InputWarning, import_extra


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield an executor on the scheduler at `address`, and how many threads its workers have."""
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        versions = client.run(importlib.metadata.version, "fasttopic", on_error="return")
        for worker, version in versions.items():
            if version != fasttopic.__version__:
                raise InputError(f"the worker at {worker} needs fasttopic {fasttopic.__version__}")
        if not versions:
            message = f"the scheduler at {address} has no workers yet; waiting for one"
            warnings.warn(message, InputWarning, stacklevel=1)
        # Dask would otherwise hash every task's text to name it.
        yield client.get_executor(pure=False), sum(client.nthreads().values())
