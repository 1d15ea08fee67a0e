"""What a host application gives a server: its own login, and its own directory."""

import json

from agui_server import Directory, User
from tests.support.server import until


async def login(request):
    """Whoever the header describes. The server cannot ask this about anyone who sends no request."""
    described = request.headers.get("x-user")
    return described and User(**json.loads(described))


def signed_in(serve, user):
    described = {"id": user.id, "roles": user.roles, "tenant": user.tenant, "claims": user.claims}
    return serve.client(headers={"x-user": json.dumps(described)})


class Staff(Directory):
    """A directory that a test can change, and take down."""

    def __init__(self, *people):
        self.people = list(people)
        self.error = None
        self.asked = 0

    def by_id(self, tenant, user):
        self.asked += 1
        if self.error:
            raise self.error
        return next((each for each in self.people if (each.tenant, each.user) == (tenant, user)), None)

    async def asked_again(self):
        asked = self.asked
        await until(lambda: self.asked > asked + 1)


async def wake(api, thread="t"):
    message = {"messageType": "order", "textContent": "An order came in."}
    (await api.post(f"/threads/{thread}/external", json=message)).raise_for_status()


async def approve(api, interrupt, **payload):
    (await api.post(f"/interrupts/{interrupt['id']}", json={"approved": True, **payload})).raise_for_status()
