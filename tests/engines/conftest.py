"""Real WebKit and Firefox against the real stack. An error on the page fails its test."""

import pytest

from tests.browser.conftest import START, person
from tests.engines import browsers
from tests.engines.looks import PHONE
from tests.support.stack import Stack

__all__ = ["person"]


@pytest.fixture(scope="package")
def stack(shared_postgres):
    with Stack(postgres=shared_postgres, now=START) as running:
        yield running


@pytest.fixture(
    scope="package", params=[browsers.webkit, browsers.firefox], ids=lambda f: f.__name__
)
def browser(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in browsers.NO_SELENIUM_MANAGER.items():
            patch.setenv(name, value)
        with request.param(tmp_path_factory.mktemp("home")) as page:
            yield page


@pytest.fixture
def page(browser, stack):
    """The home page on a phone, as a stranger."""
    browser.resize(*PHONE)
    browser.driver.get(stack.url)
    yield browser
    errors = browser.new_errors()
    browser.evaluate("() => localStorage.clear()")
    browser.driver.delete_all_cookies()
    assert errors == []
