"""Lets a class declare its columns once, as annotations that say the type of their elements."""

from typing import Annotated, Any, get_args, get_origin

import numpy as np


def row_type(table: type, aligned: bool = False) -> np.dtype[np.void]:
    """NumPy's type for one row of a class whose annotations are like `count: NDArray[np.uint32]`.

    It is little-endian, so that rows are the same bytes on every machine. An aligned row has gaps, and it is
    quicker to read a column from such rows.
    """
    columns = [(name, _element_type(hint)) for name, hint in table.__annotations__.items()]
    return np.dtype(columns, align=aligned).newbyteorder("<")


def _element_type(hint: Any) -> np.dtype[Any]:
    """The element of `NDArray[element]`, or the NumPy type code in `Annotated[NDArray[...], code]`."""
    last = get_args(hint)[-1]
    return np.dtype(last if get_origin(hint) is Annotated else (get_args(last) or [last])[0])
