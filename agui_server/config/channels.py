"""The file's `[slack]` and `[email]`."""

from pydantic import Field

from agui_server.config.fields import Duration, Name, Table, Variable
from agui_server.core.ops.email import LINK_EXPIRES, Email
from agui_server.core.ops.slack import API_BASE, Slack
from agui_server.tools.environment import variable


class SlackTable(Table):
    token_env: Variable
    """The environment variable that holds the app's bot token."""
    signing_secret_env: Variable
    """The environment variable that holds the app's signing secret."""
    channel: Name | None = None
    """The channel for every approval that `channels` does not place, such as "C0123456789"."""
    channels: dict[str, Name] = Field(default={})
    """A channel for each role."""
    tenant: Name | None = None
    """Whose approvals to post. Without it, only the default tenant's."""
    api_base: Name = API_BASE
    """The address of Slack's Web API."""

    def build(self) -> Slack:
        return Slack(
            token=variable(self.token_env),
            signing_secret=variable(self.signing_secret_env),
            **self.model_dump(exclude={"token_env", "signing_secret_env"}),
        )


class EmailTable(Table):
    url_env: Variable
    """The environment variable that holds the mail server's address: smtp://user:password@host:587, or smtps://."""
    sender: Name
    """The From line, such as "Approvals <approvals@shop.example>"."""
    link_expires: Duration | None = None
    """How long a link works. The default is "3d"."""

    def build(self) -> Email:
        return Email(
            variable(self.url_env), sender=self.sender, link_expires=self.link_expires or LINK_EXPIRES
        )
