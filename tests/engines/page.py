"""A page in a browser that WebDriver drives.

Its `evaluate` is like Playwright's, so it suits those helpers in tests/browser that need no more.
"""

from abc import ABC, abstractmethod
from uuid import uuid4

from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys

from tests.support.stack import wait_until

TIMEOUT_S = 30

_SHOWN = """([selector, words]) => {
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const text = (each) =>
    `${each.ariaLabel ?? ""} ${each.textContent}`.replace(/[\u2068\u2069]/g, "");
  return [...top.querySelectorAll(selector)]
    .filter((each) => each.checkVisibility() && text(each).includes(words));
}"""


class Page(ABC):
    def __init__(self, driver, engine):
        self.driver, self.engine = driver, engine
        self.errors_read = 0

    @abstractmethod
    def resize(self, width, height):
        """Sets the size of the page itself, without the window around it."""

    @abstractmethod
    def reported(self):
        """Every error that the browser has reported so far."""

    def new_errors(self):
        """Reports come late but in order, so it makes one of its own and waits for that."""
        mark = uuid4().hex
        self.evaluate("(mark) => console.error(mark)", mark)
        wait_until(lambda: any(mark in error for error in self.reported()), TIMEOUT_S)
        errors = self.reported()
        fresh, self.errors_read = errors[self.errors_read :], len(errors)
        return [error for error in fresh if mark not in error]

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def screenshot(self):
        """A PNG, in base 64."""
        return self.driver.get_screenshot_as_base64()

    def shown(self, selector, words=""):
        """The elements that are on show now, in the top dialog if one is open."""
        return self.evaluate(_SHOWN, [selector, words])

    def find(self, selector, words=""):
        """Waits for there to be some."""
        try:
            return wait_until(lambda: self.shown(selector, words), TIMEOUT_S)
        except AssertionError:
            says = self.evaluate("() => document.body.innerText")
            raise AssertionError(f"no {selector} with {words!r} in:\n{says}") from None

    def tap(self, selector, words="", index=0):
        def tapped():
            target = self.find(selector, words)[index]
            try:
                self.evaluate("(target) => target.scrollIntoView({block: 'center'})", target)
                target.click()
            except (ElementClickInterceptedException, StaleElementReferenceException):
                return False  # It was being drawn again, or was still moving into place.
            return True

        wait_until(tapped, TIMEOUT_S)

    def press(self, name):
        self.tap("button, a.button", name)

    def type(self, keys):
        ActionChains(self.driver).send_keys(keys.replace("\n", Keys.ENTER)).perform()
