"""Turns the tables and arrays of data libraries into plain lists, since their `str` leaves rows out.

No such library is imported here: an object is recognised by the package that defines it, or by its methods.
"""

import math
from collections.abc import Iterable, Sized
from typing import Any

MOST_CELLS = 200_000

_TABLE_MARKS = ("columns", "__dataframe__", "__arrow_c_stream__")
_ADVICE = "The tool must return the rows as lists or dicts."


class NoData(Exception):
    """A table whose data cannot be given. The text completes the words "its result is"."""


def plain_data(value: Any) -> Any:
    """The data of a table or an array. Any other object is returned as it is."""
    kind = type(value)
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
    shape = value.shape if hasattr(kind, "shape") else None
    if isinstance(shape, tuple) and all(isinstance(n, int) for n in shape) and math.prod(shape) > MOST_CELLS:
        size = " x ".join(map(str, shape))
        raise NoData(f"a {kind.__name__} of {size} values. The tool must return at most {MOST_CELLS:,}.")
    if "pandas" in packages and kind.__name__ in ("NAType", "NaTType"):
        return None
    if "pandas" in packages and hasattr(kind, "notna"):
        return _from_pandas(value)
    if "polars" in packages and hasattr(kind, "rows"):
        return {"columns": value.columns, "rows": value.rows()}
    if "numpy" in packages and hasattr(kind, "tolist"):
        return _from_numpy(value)
    if packages & {"polars", "pyarrow", "pandas"} or shape:
        for method in ("to_pylist", "to_list", "tolist"):
            if hasattr(kind, method):
                return getattr(value, method)()
    is_grouped = bool(packages & {"pandas", "polars"}) and isinstance(value, Iterable)
    if shape or is_grouped or any(hasattr(kind, mark) for mark in _TABLE_MARKS) or _is_abridged(value):
        raise NoData(f"a {kind.__name__}, whose text may leave rows out. {_ADVICE}")
    return value


def _from_pandas(value: Any) -> Any:
    if not hasattr(value, "index"):
        return value.tolist()
    frame = value.to_frame() if value.ndim == 1 else value
    # Labels are data, as after a `groupby`. Mere row numbers are not.
    if frame.index.names != [None] or not frame.index.equals(frame.reset_index(drop=True).index):
        frame = frame.reset_index(allow_duplicates=True)
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return {"columns": frame.columns.tolist(), "rows": rows}


def _from_numpy(value: Any) -> Any:
    # `tolist` gives times as bare counts of nanoseconds, and leaves a long double as it is.
    as_text = value.dtype.kind in "mM" or value.dtype.char in "gG"
    return (value.astype(str) if as_text else value).tolist()


def _is_abridged(value: Any) -> bool:
    """Whether this is a collection whose only text is a `repr` with a gap in it, such as Django's QuerySet."""
    is_collection = isinstance(value, Sized) and isinstance(value, Iterable)
    has_own_text = any("__str__" in vars(base) for base in type(value).__mro__[:-1])
    return is_collection and not has_own_text and "..." in repr(value)
