from tests.providers.conftest import _only_the_stand_ins_key, dialect, provider
from tests.remote.conftest import front, remote

__all__ = ["_only_the_stand_ins_key", "dialect", "front", "provider", "remote"]
