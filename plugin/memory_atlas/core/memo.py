"""Keeping one result for each object, for as long as that object lives."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary, proxy

_Owner = TypeVar("_Owner")
_Result = TypeVar("_Result")


def once_for_each(make: Callable[[_Owner], _Result]) -> Callable[[_Owner], _Result]:
    """Like `functools.cache`, which would keep every scan of a long-running server alive."""
    results: WeakKeyDictionary[_Owner, _Result] = WeakKeyDictionary()

    def result_for(owner: _Owner) -> _Result:
        if owner not in results:
            results[owner] = make(proxy(owner))  # A result that held its owner would never be dropped.
        return results[owner]

    return result_for
