"""The ways in which a request fails. Only a `Refusal` crosses between services."""


class Refusal(Exception):
    """A request that was not carried out. `code` is stable, and `detail` says what to do."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class NoReply(Exception):
    """Nobody listened or nobody answered in time. The request may still have been acted on."""


class Conflict(Exception):
    """Somebody else wrote to the key first."""


def busy() -> Refusal:
    return Refusal(503, "unavailable", "The service is very busy. Try again in a moment.")


def unavailable(what: str) -> Refusal:
    """The outcome is unknown. A retry is safe."""
    return Refusal(503, "unavailable", f"{what} is not answering. Try again in a moment.")


def unknown_match() -> Refusal:
    return Refusal(404, "unknown_match", "There is no such match. Check the link.")


def unknown_tournament() -> Refusal:
    return Refusal(404, "unknown_tournament", "There is no such tournament. Check the link.")


def not_accepting(who: str) -> Refusal:
    """The same for a block as for the setting, so that it names neither."""
    return Refusal(403, "not_accepting", f"{who} isn't taking this challenge.")
