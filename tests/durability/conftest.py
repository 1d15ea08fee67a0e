from collections import Counter

import pytest

from tests.restores.conftest import back_up  # noqa: F401
from tests.support.process import ServerProcess
from tests.support.server import until


class Bank(ServerProcess):
    """bank.py in a process, and what it has written down."""

    def __init__(self, database, journal):
        super().__init__("tests.durability.bank:app", database=database, env={"JOURNAL": str(journal)})
        self.journal = journal
        journal.touch()

    def notes(self, kind):
        return [line.split()[1:] for line in self.journal.read_text().splitlines() if line.split()[0] == kind]

    def payments(self):
        return Counter(thread for thread, _ in self.notes("paid"))

    async def reached(self, thread):
        await until(lambda: [thread] in self.notes("at"))

    async def post(self, thread, route, **body):
        """Returns once the server has acknowledged it."""
        response = await self.api.post(f"/threads/{thread}/{route}?stream=false", json=body)
        assert response.status_code == 202, response.text


@pytest.fixture
async def bank(database, tmp_path):
    """Not started yet."""
    bank = Bank(database, tmp_path / "journal")
    yield bank
    await bank.close()
