"""Gives the files in events addresses that a page on any origin can load without a sign-in."""

import json
from collections.abc import Sequence

from starlette.requests import Request

from agui_server.api.routing import Params
from agui_server.core.base.events import messages_in, one_line
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.user import User
from agui_server.core.content.attachments import about, file_parts
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.attachments import links
from agui_server.runtime.runs.follow import Frame


class LinkParams(Params):
    links: bool = False
    """Give each file a whole address that needs no sign-in, and works for at least 12 hours."""


def base_url(rt: Runtime, request: Request) -> str:
    """The server's `public_url`, or else the address at which this request reached it."""
    return rt.public_url or str(request.url.replace(path=request.scope.get("root_path", ""), query=""))


class Linker:
    """Makes the links of one response."""

    def __init__(self, rt: Runtime, user: User, request: Request) -> None:
        self._rt, self._user, self._request = rt, user, request

    async def frames(self, batch: list[Frame]) -> list[Frame]:
        return [await self._frame(frame) if '"attachmentId"' in frame.data else frame for frame in batch]

    async def parts(self, parts: Sequence[Json]) -> None:
        """Change the address in each of these file parts."""
        ours = [(part, found) for part in parts if isinstance(found := about(part).get("attachmentId"), str)]
        signatures = await links.sign(self._rt, self._user, {found for _, found in ours})
        root = base_url(self._rt, self._request)
        for part, found in ours:
            if found in signatures:
                part["source"]["value"] = f"{root}/links/{signatures[found]}/attachments/{found}"

    async def _frame(self, frame: Frame) -> Frame:
        event = json.loads(frame.data)
        if not (parts := list(file_parts(messages_in(event)))):
            return frame
        await self.parts(parts)
        return Frame(frame.seq, one_line(dump_json(event)))
