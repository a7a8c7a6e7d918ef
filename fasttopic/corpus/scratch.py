"""A table on disk, for bookkeeping that would otherwise grow in memory with the data set."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager


@contextmanager
def scratch_database(schema: str) -> Iterator[sqlite3.Connection]:
    """Open a private database. It keeps 2 MB in memory and leaves no file, even after a kill."""
    try:
        # A generator that holds the database may be advanced from any thread.
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            database.executescript(schema)
            yield database
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot write a temporary file ({error}); set TMPDIR") from error
