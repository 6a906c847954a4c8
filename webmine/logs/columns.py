"""Working on a column's distinct values: a log repeats most of its text."""

import numpy as np
import polars as pl

VALUE = pl.col("value")


def per_value(values: pl.Series, **columns: pl.Expr) -> pl.DataFrame:
    """Compute `columns` of `VALUE` for each of `values`, working once on each distinct one."""
    if len(values) and values.eq_missing(values.head(1)).all():
        return pl.DataFrame(
            [one.new_from_index(0, len(values)) for one in values.head(1).to_frame("value").select(**columns)]
        )
    distinct = values.unique().to_frame("value").with_columns(**columns)
    return values.to_frame("value").join(distinct, on="value", how="left", maintain_order="left").select(*columns)


def recode(column: pl.Series, change: pl.Expr) -> pl.Series:
    """A categorical column with `change`, an expression of `VALUE`, made to its distinct values."""
    old = _distinct(column)
    new = old.cast(pl.String).to_frame("value").select(change).to_series().cast(column.dtype)
    changed = old.ne_missing(new)
    return column.replace(old.filter(changed), new.filter(changed)) if changed.any() else column


def _distinct(column: pl.Series) -> pl.Series:
    return column.unique(maintain_order=True).drop_nulls()  # in order, polars hashes; otherwise it sorts all rows


def without(lines: pl.DataFrame, numbers: pl.Series) -> pl.DataFrame:
    """The lines but those that have one of the numbers."""
    return lines.clear() if len(numbers) == len(lines) else lines.filter(~pl.col("line").is_in(numbers.implode()))


def factorize(frame: pl.DataFrame, name: str) -> tuple[np.ndarray, list[str]]:
    """A categorical column as positions in its sorted distinct values, with -1 for null or for no such column."""
    if name not in frame.columns:
        return np.broadcast_to(np.int32(-1), len(frame)), []
    values = _distinct(frame[name]).sort()
    return _positions(frame[name], values), values.to_list()


def _positions(column: pl.Series, values: pl.Series) -> np.ndarray:
    physical = values.to_physical().to_numpy()
    position = np.full(physical.max(initial=0) + 2, -1, dtype=np.int32)
    position[physical] = np.arange(len(values))
    return position[column.to_physical().fill_null(len(position) - 1).to_numpy()]


def matches(frame: pl.DataFrame, name: str, pattern: str) -> np.ndarray:
    """For each row, whether a categorical column holds the pattern. A missing value does not."""
    if name not in frame.columns:
        return np.zeros(len(frame), dtype=bool)
    codes, values = factorize(frame, name)
    return np.append(pl.Series(values, dtype=pl.String).str.contains(pattern).to_numpy(), False)[codes]


def is_among(numbers: np.ndarray, others: np.ndarray) -> np.ndarray:
    """NumPy's `isin`, by hashing."""
    return pl.Series(numbers).is_in(pl.Series(others).unique().implode()).to_numpy()


def renumber(labels: list[str | None]) -> tuple[np.ndarray, list[str]]:
    """Each label's position among the sorted distinct ones. None gets -1, and so does an extra, last entry."""
    distinct = sorted(set(labels) - {None})  # type: ignore[type-var]
    position = {label: i for i, label in enumerate(distinct)}
    return np.array([position.get(label, -1) for label in [*labels, None]], dtype=np.int32), distinct  # type: ignore[return-value]
