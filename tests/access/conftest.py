import pytest

from tests.access.office import Office


@pytest.fixture
def office(serve):
    return Office(serve)
