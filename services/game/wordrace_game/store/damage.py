"""What the host and the player are told of a match or a tournament that can't be replayed."""

import structlog

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import DamagedEntry
from wordrace_shared.contracts.losses import RESTORE
from wordrace_shared.log.interface import LostEntries

from .. import metrics

log = structlog.get_logger()


def report_damage(kind: str, key: str, damage: DamagedEntry) -> Refusal:
    metrics.DAMAGED.inc()
    if isinstance(damage, LostEntries):
        advice = f"Data is lost. {RESTORE}"
        detail = f"The server has lost some of this {kind}. Ask the host to restore a backup."
    else:
        advice = "`wordrace check` names all that is damaged, and says what to do."
        detail = f"This {kind} can't be read from the log. Tell the host."
    log.error("match_damaged", match_id=key, reason=str(damage), detail=advice)
    return Refusal(503, "match_damaged", detail)
