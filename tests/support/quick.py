"""`pytest --quick`, the subset for everyday work.

It has the tests in `FOLDERS`, less those that need PostgreSQL or a browser, and those marked `@pytest.mark.slow`.
"""

from pathlib import Path

TESTS = Path(__file__).parents[1]
FOLDERS = {
    "access",
    "api",
    "client",
    "config",
    "content",
    "core",
    "middleware",
    "models",
    "runtime",
    "store",
    "tasks",
    "tools",
}
SLOW_FIXTURES = {"postgres", "browser"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the subset for everyday work")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds, so --quick leaves it out")


def pytest_ignore_collect(collection_path, config):
    """Other folders are not even imported, which saves each test process some seconds."""
    if (
        config.getoption("--quick")
        and collection_path.parent == TESTS
        and collection_path.name not in FOLDERS
    ):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]


def _is_slow(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return bool(
        item.get_closest_marker("slow")
        or SLOW_FIXTURES.intersection(item.fixturenames)
        or "postgres" in (value for value in parameters.values() if isinstance(value, str))
    )
