"""`wordrace check`: replays everything that is stored, and names what fails."""

from typing import NamedTuple

from wordrace.backup import messages, player_rows
from wordrace.check import last_check
from wordrace.check.findings import Verdict
from wordrace.check.spool import open_spool
from wordrace.check.survey import Survey
from wordrace.errors import LaunchError
from wordrace_game.verify.stored import MATCH, TOURNAMENT
from wordrace_shared.contracts.losses import PROJECTION_HALTED, counted
from wordrace_shared.runtime.settings import Settings

AFTER_LOSS = (
    "Restore the last good backup into a new data folder, or a new NATS and database, and keep "
    "this one until that works:\n"
    "  wordrace restore FILE --data NEW_FOLDER\n"
    "If there is none, or if it would lose more, give up what is lost, while the service runs:\n"
    "  wordrace rebuild --accept-loss"
)
AFTER_DAMAGE = (
    "If a later release wrote these, upgrade. If not, restore a backup from before they were "
    "written, with `wordrace restore`. Everything else goes on meanwhile."
)
AFTER_UNTIMED = "`wordrace rebuild --accept-loss` sets the reminders again."
AFTER_TABLES = "The log is whole, so `wordrace rebuild` mends the tables and loses nothing."


class Report(NamedTuple):
    text: str
    passed: bool


async def check(settings: Settings, aim: str = "") -> Report:
    """`aim` is what a command that it advises needs to reach the same data, as in " --data D"."""
    async with (
        messages.connected(settings.nats_url) as bus,
        player_rows.connected(settings.database_url) as database,
    ):
        with open_spool() as spool:
            survey, partitions = Survey(bus, database, spool), await messages.partitions(bus)
            await survey.run(partitions)
        advice = _advice(survey).replace("wordrace rebuild", f"wordrace rebuild{aim}")
        await last_check.note(bus, failed=bool(advice))
    if not partitions and not advice:
        raise LaunchError("There is no log to check: this NATS has none of Wordrace's streams.")
    troubles = "\n".join(trouble.detail for trouble in survey.troubles)
    parts = [_summary(survey), troubles, *survey.findings.paragraphs(), advice or "All is well."]
    return Report("\n\n".join(filter(None, parts)), passed=not advice)


def _summary(survey: Survey) -> str:
    kinds = survey.kinds
    others = kinds.total() - kinds[MATCH] - kinds[TOURNAMENT]
    said = (
        f"Read {counted(survey.entries, 'entry', 'entries')} of the log: "
        f"{counted(kinds[MATCH], 'match', 'matches')}, "
        f"{counted(kinds[TOURNAMENT], 'tournament', 'tournaments')}, "
        f"and {counted(others, 'other key', 'other keys')}. "
        f"Read {counted(survey.values, 'value', 'values')} of state."
    )
    if survey.accepted_entries:
        given_up = counted(survey.accepted_entries, "entry", "entries")
        said += f"\nAn earlier loss of {given_up} was accepted."
    return said


def _advice(survey: Survey) -> str:
    """For the worst that was found, or nothing if all is well."""
    counts = survey.findings.counts
    if counts[Verdict.LOST] or any(each.code != PROJECTION_HALTED for each in survey.troubles):
        return AFTER_LOSS
    if counts[Verdict.DAMAGED]:
        return AFTER_DAMAGE
    if counts[Verdict.UNTIMED]:
        return AFTER_UNTIMED
    return AFTER_TABLES if counts[Verdict.TABLES] or survey.troubles else ""
