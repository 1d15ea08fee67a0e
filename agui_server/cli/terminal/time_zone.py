"""The person's time zone, as the context entry that tells a model which day "tomorrow" is."""

from datetime import datetime

from ag_ui import core as agui
from tzlocal import get_localzone_name

from agui_server.core.runs.time_zone import DESCRIPTION


def time_zone_entry() -> agui.Context:
    try:
        name = get_localzone_name()
    except LookupError:
        name = None
    # A zone that is set by a rule, such as TZ=CET-1CEST, has no name.
    return agui.Context(description=DESCRIPTION, value=name or datetime.now().astimezone().strftime("UTC%z"))
