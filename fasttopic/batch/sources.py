"""Whatever holds a job's clusters, as something that can be listed twice."""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from fasttopic.corpus.cluster import Cluster
from fasttopic.corpus.datasets import Dataset, Entry, read_dataset, ready_entry
from fasttopic.corpus.folders import Skip
from fasttopic.errors import InputError

Clusters = str | os.PathLike[str] | Iterable[Cluster]
Listing = Callable[[Skip], Iterator[Entry]]


@contextmanager
def open_listing(clusters: Clusters, output: Path) -> Iterator[Listing]:
    """A job lists its clusters once to check and count them, and once more to summarize them."""
    if isinstance(clusters, str | os.PathLike):
        clusters = read_dataset(clusters)
    if isinstance(clusters, Dataset):
        _check_apart(clusters.path, output)
    if isinstance(clusters, Dataset) and not clusters.started:
        yield clusters.entries
    elif isinstance(clusters, list | tuple):
        yield lambda _: _entries(clusters)
    elif isinstance(clusters, Iterable):
        with tempfile.TemporaryFile() as spool:
            for cluster in clusters:
                pickle.dump(cluster, spool)
            yield lambda _: _entries(_replay(spool))
    else:
        raise InputError(f"clusters must be a path or Clusters, not a {type(clusters).__name__}")


def _check_apart(source: Path, output: Path) -> None:
    """A record written into the input would destroy it, or be read as a document next time."""
    same = output.exists() and output.samefile(source)
    if same or source.resolve() in output.resolve().parent.parents:
        raise InputError(f"{output}: the output must not be part of the data set")


def _entries(clusters: Iterable[object]) -> Iterator[Entry]:
    for position, cluster in enumerate(clusters, 1):
        if not isinstance(cluster, Cluster):
            raise InputError(f"item {position} must be a Cluster, not a {type(cluster).__name__}")
        yield ready_entry(cluster.id or str(position), f"item {position}", partial(_given, cluster))


def _given(cluster: Cluster, _: Skip) -> Cluster:
    return cluster


def _replay(spool: IO[bytes]) -> Iterator[object]:
    end = spool.seek(0, os.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)
