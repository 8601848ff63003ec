"""Carries calls to the library, which takes and gives JSON."""

import functools
import json
import os
from typing import Any

from ._native import Service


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


def call(name: str, /, **options: Any) -> Any:
    """One call of the library's service."""
    try:
        return json.loads(service().call(name, request(options)))
    except (ValueError, TypeError):
        raise
    except BaseException:
        # A service that has been interrupted stays so.
        service.cache_clear()
        raise
