"""Fixtures that run Wordrace for real. tests/support/stack.py describes a Stack."""

import pytest

from tests.support.environment import scratch_folder
from tests.support.nats_versions import use_chosen_nats
from tests.support.schedule import turn_of
from tests.support.stack import Stack, running_postgres

LOG_TAIL_CHARS = 6000
_stacks = pytest.StashKey[list]()


@pytest.fixture(scope="session")
def shared_postgres():
    with running_postgres(in_memory=True) as server:
        yield server


@pytest.fixture(scope="session")
def stack(shared_postgres):
    """One Stack for all of this process's tests. Leave its processes and its clock alone."""
    with Stack(postgres=shared_postgres) as running:
        yield running


@pytest.fixture
def new_stack(request):
    """Makes private Stacks. It takes a Stack's arguments, and `own_postgres=True`."""

    def make(*, own_postgres=False, **options):
        postgres = None if own_postgres else request.getfixturevalue("shared_postgres")
        made = Stack(postgres=postgres, light=True, **options)
        request.addfinalizer(made.close)
        request.node.stash.setdefault(_stacks, []).append(made)
        return made

    return make


@pytest.fixture
def scratch():
    """Like `tmp_path`, but fit to hold a data folder even when the tests run as root."""
    with scratch_folder(in_memory=True) as folder:
        yield folder


def pytest_configure():
    use_chosen_nats()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):  # Only a worker of a parallel run has this.
        items.sort(key=turn_of)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        values = getattr(item, "funcargs", None) or {}
        used = [value for value in values.values() if isinstance(value, Stack)]
        for made in (*used, *item.stash.get(_stacks, [])):
            report.sections += [
                (f"log of {child.name}", child.log[-LOG_TAIL_CHARS:])
                for child in made.children
                if child.log
            ]
    return report


@pytest.fixture
def crowd_log(monkeypatch):
    """The `event` and `what` of each line about refused work, however logging was configured."""
    lines = []

    class Log:
        def warning(self, event, what, **_):
            lines.append((event, what))

    monkeypatch.setattr("wordrace_shared.runtime.trouble_log.log", Log())
    return lines
