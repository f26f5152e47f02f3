import contextlib

import pytest

from tests.disk.small_disk import small_disk
from tests.support.nats_versions import chosen_nats
from wordrace.local.programs import version_of


@pytest.fixture
def new_disk():
    """Ask for it before `new_stack`, so that a disk outlasts its servers."""
    with contextlib.ExitStack() as held:
        yield lambda size_mb=16: held.enter_context(small_disk(size_mb))


@pytest.fixture(scope="session")
def nats_freezes():
    return version_of(chosen_nats()) >= (2, 14)
