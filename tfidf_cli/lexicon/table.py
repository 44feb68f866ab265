"""A table whose columns are NumPy arrays, each declared with the type of its elements."""

from functools import cache
from typing import Annotated, Any, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike

from tfidf_cli.arrays import Array


class Table:
    """A subclass annotates each column, as in `count: NDArray[np.uint32]`. All have the same length."""

    def __init__(self, **columns: ArrayLike) -> None:
        for name, element in self.column_types().items():
            setattr(self, name, np.ascontiguousarray(columns[name], element))

    @classmethod
    @cache
    def column_types(cls) -> dict[str, np.dtype[Any]]:
        return {name: _element_type(hint) for name, hint in cls.__annotations__.items()}

    @property
    def columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.column_types()}

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.column_types()))))


def _element_type(hint: Any) -> np.dtype[Any]:
    """The element of `NDArray[element]`, or the NumPy type code in `Annotated[NDArray[...], code]`."""
    last = get_args(hint)[-1]
    return np.dtype(last if get_origin(hint) is Annotated else (get_args(last) or [last])[0])
