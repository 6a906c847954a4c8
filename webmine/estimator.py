"""What clusterers and recommenders share: scikit-learn's conventions, without the second it takes to import."""

from dataclasses import fields, replace
from numbers import Integral
from typing import Any, ClassVar, Self


class Estimator:
    """A dataclass whose fields are its settings. `fit` checks them and stores results under names that end in `_`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        vars(self).update(replace(self, **params).get_params())
        return self


def require_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}; got {value!r}.")
