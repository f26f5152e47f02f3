"""Real Chromium against the real stack. A console error fails the test that caused it."""

import os
import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.link import Link
from tests.browser.looks import PHONE
from tests.browser.play import RECORD_TOASTS, Person
from tests.support.proxy import ReverseProxy
from tests.support.stack import Stack

TIMEOUT_MS = 30_000
# Noon in New York, so that no test meets the end of a day.
START = datetime(2027, 3, 10, 17, tzinfo=UTC)
expect.set_options(timeout=TIMEOUT_MS)

UNUSED_FEATURES = [
    # Each new context would load the address bar's pages, and start a renderer to keep spare.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "InitialWebUI",
    "WebUIReloadButton",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats those that keep a browser quiet and steady.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
]
# The browser takes these to loopback, but trusts them no more than any address on a home network.
LAN_NAMES = ("wordrace.test", "hosts-laptop.local")
CHROMIUM_FLAGS = [
    f"--host-resolver-rules={','.join(f'MAP {name} 127.0.0.1' for name in LAN_NAMES)}",
    "--no-proxy-server",
    # Drawing straight to memory takes far less CPU than emulating a graphics card.
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
]


# Playwright holds this thread's event loop, so it must end before any async test begins.
@pytest.fixture(scope="package")
def chromium():
    names = [os.environ.get("WORDRACE_TEST_CHROMIUM"), "chromium", "chromium-browser", "chrome"]
    path = next(filter(None, (shutil.which(name) for name in names if name)), None)
    assert path, "install Chromium, or name it in WORDRACE_TEST_CHROMIUM"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def stack(shared_postgres):
    """The browser tests' own Stack. A test may move its clock forward, by an hour or so at most."""
    with Stack(postgres=shared_postgres, now=START) as running:
        yield running


@pytest.fixture
def visit(chromium):
    """Opens an address in a browser of its own, as a stranger or as `person`.

    `tolerate` holds parts of the console errors that the test provokes on purpose.
    """
    contexts, errors = [], []

    def open_page(url, person=None, *, tolerate=(), before=None, **options):
        defaults = {"viewport": PHONE, "reduced_motion": "reduce", "service_workers": "block"}
        context = chromium.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(RECORD_TOASTS)
        if person:
            cookie = {"name": "wordrace", "value": person.token, "url": person.url}
            context.add_cookies([cookie | {"httpOnly": True}])

        def on_console(message):
            if message.type == "error" and not any(part in message.text for part in tolerate):
                errors.append(f"{message.text} {message.location['url']}")

        context.on("console", on_console)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        page = context.new_page()
        if before:
            before(page)
        page.goto(url)
        return page

    yield open_page
    seen = list(errors)
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def person():
    """Makes players who play through the API."""
    made = []

    def make(stack, name=None):
        made.append(Person(stack.url, name))
        return made[-1]

    yield make
    for each in made:
        each.http.close()


@pytest.fixture
def proxy():
    with ReverseProxy() as made:
        yield made


@pytest.fixture
def link(stack):
    """A way to the gateway that can be slowed or cut."""
    with Link(stack.gateways[0].port) as made:
        yield made
