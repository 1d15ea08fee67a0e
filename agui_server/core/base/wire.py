"""The base of the server's own JSON shapes."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from agui_server.core.base import tenants
from agui_server.core.base.text import Json

BareId = Annotated[str, AfterValidator(tenants.bare)]
"""A field of an answer that is given the key of a thread or a user, and shows its id."""


class Wire(BaseModel):
    """Writes camelCase, and reads that or snake_case. An unknown field is refused, so a typo is never ignored."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        extra="forbid",
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def data(self) -> Json:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)
