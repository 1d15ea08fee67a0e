"""Turns a gated function's arguments into the JSON that an approver sees, and approved JSON back into arguments."""

import inspect
from collections.abc import Callable, Collection
from copy import deepcopy
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from agui_client.shapes import Json


class Arguments:
    """One invocation's arguments. They are copied, so that nothing can change them while a person decides."""

    def __init__(
        self, function: Callable[..., Any], skip: Collection[str], args: tuple[Any, ...], kwargs: Json
    ) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        self._rest = next(
            (p.name for p in self._signature.parameters.values() if p.kind is p.VAR_KEYWORD), None
        )
        self.given: Json = dict(bound.arguments)
        if self._rest:
            self.given |= self.given.pop(self._rest)
        self.skipped = {name: self.given[name] for name in (*skip, "self", "cls") if name in self.given}
        self._copies: Json = {}
        self.shown: Json = {}
        for name, value in self.given.items():
            if name not in self.skipped:
                self._show(name, value)

    def _show(self, name: str, value: Any) -> None:
        try:
            self._copies[name] = deepcopy(value)
            self.shown[name] = to_jsonable_python(self._copies[name], inf_nan_mode="strings")
        except (TypeError, ValueError) as error:
            raise TypeError(
                f"An approver cannot be shown the argument {name!r}: {error}. "
                f"If it is your framework's context, write gated(..., skip=[{name!r}])."
            ) from None

    def approved(self, args: Json) -> inspect.BoundArguments:
        """What to call the function with. Raises `TypeError` or `ValueError` for an edit that does not suit it."""
        values = {name: self._value(name, value) for name, value in args.items()}
        if changed := values.keys() & self.skipped.keys():
            raise TypeError(f"{min(changed)!r} cannot be edited")
        values |= self.skipped
        positional: list[Any] = []
        for each in self._signature.parameters.values():
            if each.kind is each.VAR_POSITIONAL:
                positional += values.pop(each.name, ())
            elif each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
                if each.name not in values and each.default is each.empty:
                    raise TypeError(f"{each.name!r} is missing")
                positional.append(values.pop(each.name, each.default))
        return self._signature.bind(*positional, **values)

    def _value(self, name: str, value: Any) -> Any:
        # `repr` tells True from 1, which `==` does not.
        if name in self.shown and repr(self.shown[name]) == repr(value):
            return self._copies[name]
        parameter = self._signature.parameters.get(name)
        hint = hint_of(self._function, name if parameter else self._rest or name)
        many = parameter and parameter.kind is parameter.VAR_POSITIONAL
        return TypeAdapter(list[hint] if many else hint).validate_python(value)  # type: ignore[valid-type]


def hint_of(function: Callable[..., Any], name: str) -> Any:
    """One annotation alone, since another may name a type that is imported only for type checkers."""
    original = inspect.unwrap(function)
    written = inspect.get_annotations(original).get(name, Any)
    holder = type("Holder", (), {"__annotations__": {name: written}})
    return get_type_hints(holder, getattr(original, "__globals__", {}), include_extras=True)[name]
