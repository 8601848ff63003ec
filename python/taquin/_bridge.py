"""Carries calls to the library, which takes JSON and bytes, and gives JSON."""

import contextlib
import functools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from ._native import Service
from ._own import Own
from ._progress import Progress, is_watched

MOST_ROWS = 16


@functools.cache
def service() -> Service:
    """The one service, which keeps its tables loaded between calls."""
    return Service()


def plain(value: Any) -> Any:
    """What JSON can hold of an array, a path, a range or one of our own boards."""
    if hasattr(value, "to_record"):
        return value.to_record()
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "to_numpy"):
        return value.to_numpy().tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return list(value)


def request(options: dict[str, Any]) -> str:
    """An option of None is left out. A trailing underscore is dropped, so that `with_` can stand for `with`."""
    given = {name.rstrip("_"): value for name, value in options.items() if value is not None}
    return json.dumps(given, default=plain, allow_nan=False)


def as_bytes(array: NDArray[Any]) -> NDArray[numpy.uint8] | None:
    """The same values as bytes, if they all are."""
    if array.dtype == numpy.uint8:
        return array
    if array.dtype.kind not in "iuf":
        return None
    with numpy.errstate(invalid="ignore"):
        narrow = array.astype(numpy.uint8)
    return narrow if numpy.array_equal(narrow, array) else None


@contextlib.contextmanager
def progress_listener() -> Iterator[Progress | None]:
    """Shows how a call goes, if anyone is watching."""
    progress = Progress()
    try:
        yield progress if is_watched() else None
    finally:
        progress.clear()


def call(name: str, entrants: Sequence[Own] = (), /, **options: Any) -> Any:
    """One call of the library's service."""
    is_own = isinstance(options.get("heuristic"), Mapping) or name == "search_with"
    own = Own(
        options.pop("heuristic") if is_own else None,
        options.pop("priority") if callable(options.get("priority")) else None,
    )
    boards, data = options.get("boards"), None
    # A short array of two dimensions may be one board, which the library tells from its values.
    is_batch = isinstance(boards, numpy.ndarray) and (
        boards.ndim == 3 or (boards.ndim == 2 and len(boards) > MOST_ROWS)
    )
    if is_batch and (array := as_bytes(options["boards"])) is not None:
        data, options = array.tobytes(), options | {"boards": None, "array_shape": array.shape[1:]}
    with progress_listener() as listener:
        return json.loads(service().call(name, request(options), data, [own, *entrants], listener))


def tidy(boards: Any, **options: Any) -> NDArray[numpy.uint8]:
    """A batch in any form as an array of shape (n, rows, cols), with 0 for the blank."""
    return numpy.array([record["board"] for record in call("read", boards=boards, **options)], dtype=numpy.uint8)
