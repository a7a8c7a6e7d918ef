"""What a worker does: turn clusters into the lines of the output file."""

import hashlib
import json
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from fasttopic.corpus.cluster import Cluster
from fasttopic.corpus.datasets import Parser
from fasttopic.errors import InputError

if TYPE_CHECKING:
    from fasttopic.summarizers.recipe import Recipe

#: Long enough to hide the cost of a trip to a worker, short enough that little work is ever lost.
SLICE_SECONDS = 0.1


class Job(NamedTuple):
    """One cluster to summarize."""

    position: int
    id: str
    parse: Parser


class Outcome(NamedTuple):
    """What became of a job."""

    position: int
    id: str
    line: bytes
    error: str | None = None
    warnings: tuple[str, ...] = ()


def run_slice(recipe: "Recipe", jobs: Sequence[Job]) -> list[Outcome]:
    """Do the first job, and as many more as start within `SLICE_SECONDS`."""
    deadline = time.monotonic() + SLICE_SECONDS
    outcomes = []
    for job in jobs:
        outcomes.append(_run(recipe, job))
        if time.monotonic() > deadline:
            break
    return outcomes


def failure(position: int, name: str, error: BaseException) -> Outcome:
    """The error record of a cluster."""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return Outcome(position, name, _encode({"id": name, "error": cause}), cause)


def fingerprint(cluster: Cluster) -> str:
    """A digest of all that a summary depends on, whatever file the cluster came from."""
    facts = [[d.id, d.title, d.date, d.sentences, len(d.text)] for d in cluster.documents]
    digest = hashlib.sha256(json.dumps([cluster.title, cluster.query, facts], default=str).encode())
    for document in cluster.documents:
        digest.update(document.text.encode())
    return digest.hexdigest()[:32]


def _run(recipe: "Recipe", job: Job) -> Outcome:
    skipped: list[str] = []
    try:
        cluster = job.parse(lambda reason: skipped.append(f"skipped {reason}"))
        summary = recipe.summarize(cluster, n_jobs=1)
        line = _encode({**summary.to_record(), "id": job.id, "input": fingerprint(cluster)})
    except Exception as error:  # whatever one cluster does, the others are still wanted
        return failure(job.position, job.id, error)._replace(warnings=tuple(skipped))
    warnings = (*skipped, *(f"{job.id}: {message}" for message in summary.warnings))
    return Outcome(job.position, job.id, line, None, warnings)


def _encode(record: dict[str, Any]) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
