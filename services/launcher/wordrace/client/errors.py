"""The two ways in which a call fails, and which of the server's answers means which."""

import msgspec

from wordrace_shared.wire.service import Problem

UNKNOWN_OUTCOME = frozenset({"unavailable", "internal_fault"})
WORTH_RETRYING = UNKNOWN_OUTCOME | {"rate_limited"}


class WordraceError(Exception):
    """Branch on `code`, and show `detail`."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Refused(WordraceError):
    """The answer was no, and nothing changed."""


class Unavailable(WordraceError):
    """No answer came in time. What was asked may or may not have been done."""


def error_for(code: str, detail: str) -> WordraceError:
    return (Unavailable if code in UNKNOWN_OUTCOME else Refused)(code, detail)


def problem_in(body: bytes) -> Problem | None:
    try:
        return msgspec.json.decode(body, type=Problem)
    except (msgspec.DecodeError, ValueError):
        return None


def error_in(status: int, body: bytes) -> WordraceError:
    """The error of an HTTP reply. One with no problem document comes from a proxy or a stranger."""
    problem = problem_in(body)
    if problem is None:
        if status >= 500:
            return Unavailable("unavailable", f"The server answered {status}.")
        if status == 429:
            return Refused("rate_limited", "The server asks for fewer requests.")
        return not_wordrace(f"status {status}")
    return error_for(problem.code, problem.detail)


def not_wordrace(what: object) -> WordraceError:
    return WordraceError("bad_reply", f"That is not Wordrace's answer: {what}. Check the address.")


def no_answer(cause: BaseException) -> Unavailable:
    reason = str(cause) or type(cause).__name__
    return Unavailable("unavailable", f"The server isn't answering: {reason}.")
