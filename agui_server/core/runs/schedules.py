"""A message that starts a new thread at set times."""

import re
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.ids import now
from agui_server.core.base.user import LOCAL, User


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    name: str
    cron: str
    """Five fields: minute, hour, day of the month, month, and day of the week."""
    message: str
    timezone: str = "UTC"
    user: str | None = None
    """Whose threads they are, and whose rights they have. It may be left out only without authentication."""
    tenant: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"\w[\w .-]{0,63}", self.name)):
            raise ConfigError(
                f"The schedule name {self.name!r} must be 1 to 64 letters, digits, spaces, '_' or '-'."
            )
        object.__setattr__(self, "tenant", tenants.configured(self.tenant))
        if problem := self._problem():
            raise ConfigError(f"Schedule {self.name!r}: {problem}")

    @property
    def owner(self) -> User:
        """The user, before the directory has given them their roles. Nothing fires unless it knows them."""
        return LOCAL if self.user is None else User(self.user, tenant=self.tenant)

    def local(self, moment: int) -> datetime:
        return datetime.fromtimestamp(moment // 1000, ZoneInfo(self.timezone))

    def next_after(self, moment: int) -> int | None:
        """A set time of day fires once on the day of a clock change, even if the clock skips it or shows it twice."""
        from cronsim import CronSim

        firings = (int(each.timestamp()) * 1000 for each in CronSim(self.cron, self.local(moment)))
        # During the second pass of a repeated hour, the library first gives a time in the first pass.
        return next((each for each in firings if each > moment), None)

    def _problem(self) -> str | None:
        from cronsim import CronSimError

        if not (isinstance(self.message, str) and self.message.strip()):
            return "`message` must be text."
        if self.tenant == tenants.STAFF or (self.tenant and self.user is None):
            return "`tenant` must name one tenant, that of its `user`."
        try:
            _ = self.owner
        except ValueError as error:
            return f"`user` is not valid. {error}"
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
            return f'there is no time zone {self.timezone!r}. Write one such as "Europe/Berlin".'
        if not isinstance(self.cron, str) or len(self.cron.split()) != 5:
            return '`cron` must have five fields, such as "0 9 * * MON-FRI".'
        try:
            return None if self.next_after(now()) else f"`cron` {self.cron!r} never fires."
        except CronSimError as error:
            return f"`cron` {self.cron!r} is not valid: {str(error).lower()}."
