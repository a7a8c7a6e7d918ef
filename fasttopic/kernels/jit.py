"""The one way kernels are compiled."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# numba's cache misses edits to anything outside a kernel's own file, and kernels call one another.
# So a digest of all their files goes into the name that each is cached under.
_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_CACHE_SUFFIX = f"_{zlib.crc32(_SOURCE):08x}"


def kernel(function: F) -> F:
    """Compile on first call, with strict floating point: serial, GIL released, cached on disk."""
    return _compile(function, fastmath=False)


def summing_kernel(function: F) -> F:
    """A `kernel` whose sums may be reordered and fused, so that LLVM vectorises them.

    Unlike blanket `fastmath`, this keeps infinities meaningful.
    """
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def inlined(function: F) -> F:
    """A helper that is compiled into the kernels that call it, under their settings."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


def _compile(function: F, fastmath: Any) -> F:
    function.__qualname__ += _CACHE_SUFFIX
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    with suppress(RuntimeError):  # raised when no cache folder is writable
        dispatcher.enable_caching()
    return cast(F, dispatcher)
