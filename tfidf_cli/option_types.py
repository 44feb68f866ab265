"""Checks the types of what a program passes, so that a wrong one is never taken for something else."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Integral, Real
from types import UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

from tfidf_cli.documents import TfidfError

_DESCRIPTIONS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    os.PathLike: "a path",
}


def checked(name: str, value: Any, kind: Any) -> Any:
    """The value as a plain one of the annotated type. Any iterable is read once, and becomes a tuple."""
    if type(value) in (choices := _choices(kind)):
        return value
    for choice in choices:
        plain = get_origin(choice) or choice
        is_truth = isinstance(value, bool | np.bool_)
        if plain is Iterable:
            if is_list_like(value):
                label, item_kind = f"an item of {name}", get_args(choice)[0]
                return tuple(checked(label, item, item_kind) for item in in_order(value))
        elif plain is bool:
            if is_truth or (isinstance(value, Integral) and value in (0, 1)):
                return bool(value)
        elif plain in (int, float):
            if isinstance(value, Integral if plain is int else Real) and not is_truth:
                return int(value) if isinstance(value, Integral) else float(value)
        elif isinstance(value, plain):
            return value
    wanted = ", or ".join(dict.fromkeys(map(_description, choices)))
    raise TfidfError(f"{name} takes {wanted}, not {type(value).__name__}")


def is_list_like(value: Any) -> bool:
    """Iterating over a mapping or a table would give only its keys."""
    return (
        isinstance(value, Iterable)
        and not isinstance(value, str | bytes | Mapping)
        and not hasattr(value, "columns")
    )


def in_order(items: Iterable[Any]) -> list[Any]:
    """A set has no order of its own, and results must not depend on the hash seed."""
    return sorted(items, key=str) if isinstance(items, set | frozenset) else list(items)


@cache
def _choices(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _description(kind: Any) -> str:
    plain = get_origin(kind) or kind
    return "a list" if plain is Iterable else _DESCRIPTIONS.get(plain, f"a {plain.__name__}")
