import pytest

from tests.damage.site import ONE_PARTITION, Site


@pytest.fixture
def site(new_stack):
    return Site(new_stack(env=ONE_PARTITION))
