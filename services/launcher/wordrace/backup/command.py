"""`wordrace backup`: to one file, or as the newest of a rotating set in a folder."""

from datetime import UTC, datetime
from pathlib import Path

from wordrace.backup.format import check
from wordrace.backup.lineage import lineage
from wordrace.backup.save import Saved, save
from wordrace.backup.shelf import Shelf
from wordrace.errors import LaunchError
from wordrace_shared.runtime.settings import Settings


async def backup(settings: Settings, path: Path) -> str:
    kept = ""
    if path.is_dir():
        shelf = Shelf(await lineage(settings, "command"), str(path), settings.backup_keep)
        saved = await save_on_shelf(settings, shelf)
    else:
        # A file that is already there may be the last good one, so damaged data goes beside it.
        beside = path.with_name(f"{path.name}.damaged") if path.is_file() else path
        saved = await save(settings, path, beside)
        kept = f" {path} was left as it was." if saved.path != path else ""
    said = f"Saved {saved.messages:,} messages and {saved.rows:,} rows to {saved.path.absolute()}."
    if saved.damage:
        raise LaunchError(
            "The data is damaged, so this backup is incomplete: keep your earlier ones. "
            f"{said}{kept}\n{saved.warning}"
        )
    return f"{said} It holds the server's secrets, so keep it private."


async def save_on_shelf(settings: Settings, shelf: Shelf, versions: str = "") -> Saved:
    now = datetime.now(UTC)
    shelf.sweep()
    saved = await save(settings, shelf.path(now, versions), shelf.path(now, versions, damaged=True))
    check(saved.path)  # An older one goes only for one that reads back whole.
    if shelf.keep:
        shelf.rotate(saved.path)
    return saved
