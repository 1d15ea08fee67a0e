"""The file's `[[people]]`."""

from pydantic import Field

from agui_server.config.fields import Name, Table
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.people import Person


class PersonTable(Table):
    user: Name
    """Their id, the same that signing in gives them."""
    roles: list[Name] = Field(default=[])
    """The roles that work for them has when no request of theirs started it."""
    tenant: Name | None = None
    """The tenant that they belong to."""
    email: Name | None = None
    """Their e-mail address."""
    slack: Name | None = None
    """Their Slack member id, such as "U024BE7LH"."""

    def build(self) -> Person:
        try:
            return Person(
                self.user, tuple(self.roles), tenant=self.tenant, email=self.email, slack=self.slack
            )
        except ValueError as error:
            raise ConfigError(str(error)) from None
