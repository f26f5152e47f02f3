"""Starts each browser with a home folder of its own, on a system whose theme is dark."""

import os
import subprocess
from contextlib import contextmanager, suppress

import httpx
from selenium import webdriver
from selenium.webdriver.webkitgtk.options import Options as WebKitOptions
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.engines.page import Page
from tests.engines.programs import geckodriver, installed, mini_browser
from tests.support.stack import wait_until

# Every driver is named by its path, so Selenium Manager has no cause to run. These are in case.
NO_SELENIUM_MANAGER = {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
# MiniBrowser's buttons would keep its window wider than a phone.
NARROW_TOOLBAR = "* { min-width: 0; padding: 0; margin: 0; border-width: 0; font-size: 4px }"
RECORD_ERRORS = """if (!window.recordingErrors && location.protocol === "http:") {
  window.recordingErrors = true;
  const record = (error) => {
    const before = JSON.parse(sessionStorage.errors ?? "[]");
    sessionStorage.errors = JSON.stringify([...before, String(error)]);
  };
  console.error = record;
  addEventListener("error", ({message, target}) => record(message ?? target.src), true);
  addEventListener("unhandledrejection", ({reason}) => record(reason));
  addEventListener("securitypolicyviolation", ({violatedDirective}) => record(violatedDirective));
}"""
FIREFOX_PREFERENCES = {
    "ui.systemUsesDarkTheme": 1,
    "layout.css.prefers-color-scheme.content-override": 0,
    # As on a phone, a scroll bar takes no room.
    "ui.useOverlayScrollbars": 1,
    # With no names and no proxy, it can reach nothing but the test's own address.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": False,
}


def environment(home):
    folders = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CACHE", "CONFIG", "DATA")}
    return os.environ | folders | {"HOME": str(home), "NO_AT_BRIDGE": "1"}


@contextmanager
def virtual_display():
    """Xvfb picks a free number, and prints it once it is ready."""
    command = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class WebKitPage(Page):
    """Its driver can neither report errors nor run a script early, so the page records them.

    That begins when a test first looks at it. An error before then leaves the page undrawn.
    """

    def __init__(self, driver):
        super().__init__(driver, "webkit")

    def evaluate(self, function, argument=None):
        return super().evaluate(
            f"(given) => {{ {RECORD_ERRORS} return ({function})(given) }}", argument
        )

    def reported(self):
        return self.evaluate("() => JSON.parse(sessionStorage.errors ?? '[]')")

    def screenshot(self):
        """On a busy machine the driver now and then leaves this unanswered, so it asks again."""
        url = f"{self.driver.service.service_url}/session/{self.driver.session_id}/screenshot"

        def taken():
            with suppress(httpx.ReadTimeout):
                return httpx.get(url, timeout=2, trust_env=False).raise_for_status().json()["value"]

        return wait_until(taken, timeout_s=60)

    def resize(self, width, height):
        inner = "() => [innerWidth, innerHeight]"
        (across, down), outer = self.evaluate(inner), self.driver.get_window_size()
        self.driver.set_window_size(
            width + outer["width"] - across, height + outer["height"] - down
        )
        wait_until(lambda: self.evaluate(inner) == [width, height], timeout_s=10)


class FirefoxPage(Page):
    def __init__(self, driver):
        super().__init__(driver, "firefox")
        self.entries = []
        driver.script.add_javascript_error_handler(self.entries.append)
        driver.script.add_console_message_handler(self.entries.append)

    def reported(self):
        return [entry.text for entry in self.entries if entry.level == "error"]

    def resize(self, width, height):
        # Its window can't be as narrow as a phone, but the page in it can.
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )


@contextmanager
def webkit(home):
    options = WebKitOptions()
    options.binary_location = mini_browser()
    options.add_argument("--automation")
    log = home / "driver.log"
    (home / "CONFIG/gtk-3.0").mkdir(parents=True)
    (home / "CONFIG/gtk-3.0/gtk.css").write_text(NARROW_TOOLBAR)
    with virtual_display() as display:
        settings = {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "GTK_THEME": "Adwaita:dark",
            # Drawing straight to memory takes far less CPU than emulating a graphics card.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = WebKitService(
            installed("WebKitWebDriver"), log_output=str(log), env=environment(home) | settings
        )
        with webdriver.WebKitGTK(options, service) as driver:
            yield WebKitPage(driver)


@contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr")
    options.add_argument("--headless")
    options.enable_bidi = True
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(
        geckodriver(), log_output=str(home / "driver.log"), env=environment(home)
    )
    with webdriver.Firefox(options, service) as driver:
        yield FirefoxPage(driver)
