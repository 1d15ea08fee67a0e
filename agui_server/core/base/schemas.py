"""A JSON Schema that a developer gives, ready to check values against."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.text import Json, shorten


class Schema:
    def __init__(self, given: Json | type[BaseModel], setting: str) -> None:
        """`setting` names the option that it came from, for the `ConfigError` that a wrong one raises."""
        # Imported here, so that a server without schemas does not pay for them.
        from jsonschema import Draft202012Validator, SchemaError
        from jsonschema.validators import validator_for
        from referencing import Registry

        if not (isinstance(given, dict) or (isinstance(given, type) and issubclass(given, BaseModel))):
            raise ConfigError(f"`{setting}` must be a JSON Schema, as a dict, or a pydantic model.")
        self.json = given if isinstance(given, dict) else given.model_json_schema()
        kind = validator_for(self.json, Draft202012Validator)
        try:
            kind.check_schema(self.json)
        except SchemaError as error:
            raise ConfigError(f"`{setting}` is not a JSON Schema: {error.message}.") from None
        # With a registry of its own, it never fetches a `$ref`.
        self._validator = kind(self.json, registry=Registry())

    def missing_reference(self) -> str | None:
        """A `$ref` that leads nowhere, if the schema has one."""
        from referencing import Registry, Resource
        from referencing.exceptions import Unresolvable
        from referencing.jsonschema import DRAFT202012

        root = Resource.from_contents(self.json, DRAFT202012)
        waiting = [(root, Registry().resolver_with_root(root))]
        while waiting:
            part, resolver = waiting.pop()
            if isinstance(part.contents, dict) and (reference := part.contents.get("$ref")):
                try:
                    resolver.lookup(reference)
                except Unresolvable:
                    return str(reference)
            waiting += [(each, resolver.in_subresource(each)) for each in part.subresources()]
        return None

    def problem(self, value: Any, trusted: Collection[str] = ()) -> str | None:
        """Why the value does not fit, or None if it does. Its `trusted` keys are known to fit their own schemas."""
        from referencing.exceptions import Unresolvable

        validator = self._validator
        if trusted and (properties := self.json.get("properties")):
            left = {key: key in trusted or schema for key, schema in properties.items()}
            validator = validator.evolve(schema=self.json | {"properties": left})
        try:
            error = next(validator.iter_errors(value), None)
        except Unresolvable as unresolved:
            return f"its schema refers to {unresolved.ref!r}, which is not in it."
        if error is None:
            return None
        return f"it breaks its schema at {error.json_path}: {shorten(error.message, 300)}."
