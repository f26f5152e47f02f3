"""Time is Unix milliseconds, and a day is a calendar day in New York."""

import datetime as dt
from zoneinfo import ZoneInfo

_ZONE = ZoneInfo("America/New_York")
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_MILLISECOND = dt.timedelta(milliseconds=1)
# A Daily can be played on for this long after its day, and its seed stays secret until then.
DAILY_OVERTIME_MS = 3_600_000


def to_datetime(at_ms: int) -> dt.datetime:
    return _EPOCH + at_ms * _MILLISECOND


def to_ms(moment: dt.datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def day_of(at_ms: int) -> dt.date:
    return to_datetime(at_ms).astimezone(_ZONE).date()


def day_end_ms(day: dt.date) -> int:
    """The first instant of the next day. Two days a year are not 24 hours long."""
    return to_ms(dt.datetime.combine(day + dt.timedelta(days=1), dt.time(), _ZONE))


def day_closes_ms(day: dt.date) -> int:
    return day_end_ms(day) + DAILY_OVERTIME_MS
