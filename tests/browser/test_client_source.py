"""Checks of the client's source that need no browser."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from wordrace_gateway.site.assets import STATIC, STYLESHEET, load_assets
from wordrace_gateway.site.games import game_modules
from wordrace_shared.contracts.games import GAMES

CHECKOUT = Path(__file__).parents[2]
GAME_FOLDERS = STATIC / "js" / "games"
SOURCE_SUFFIXES = {".css", ".html", ".js", ".py", ".webmanifest"}
# What a game adds to a match, beside the fields of a seat that its listing names.
MATCH_FIELDS = {"best_plays", "deal", "word_of_the_day"}


@pytest.fixture(scope="module")
def wire_types():
    python = f"PYTHON={sys.executable}"
    subprocess.run(["env", python, "npm", "run", "--silent", "types"], cwd=CHECKOUT, check=True)
    return (CHECKOUT / "node_modules/.wire/wire.d.ts").read_text()


def type_faults(wire_types, folder):
    """What `tsc` says of the client, if these were the wire's types."""
    (folder / "wire.d.ts").write_text(wire_types)
    project = {"extends": str(CHECKOUT / "tsconfig.json"), "files": ["wire.d.ts"]}
    (folder / "tsconfig.json").write_text(json.dumps(project))
    command = [CHECKOUT / "node_modules/.bin/tsc", "-p", folder]
    return subprocess.run(command, cwd=STATIC, capture_output=True, text=True).stdout


def test_the_type_check_fails_on_a_renamed_field_and_on_a_new_frame(wire_types, tmp_path):
    changed = wire_types.replace("next_match_id:", "rematch_id:")
    changed = changed.replace("export type Frame =", 'export type Frame = {type: "cheer"} |')
    faults = type_faults(changed, tmp_path)
    assert "'next_match_id' does not exist" in faults
    assert re.search(r"fold\.js.*cheer.*never", faults)


def test_only_a_games_folder_reads_a_games_fields(wire_types, tmp_path):
    """With those fields gone from the types, the check must fail in the games' folders alone."""
    fields = MATCH_FIELDS.union(*(info.listing().seat_fields for info in GAMES.values()))
    own_field = re.compile(rf"^  ({'|'.join(fields)})\?:", re.MULTILINE)
    changed = re.sub(
        r"(?ms)^export interface (?:Match|Seat|SeatChange) \{.*?^\}",
        lambda interface: own_field.sub(r"  gone_\1?:", interface[0]),
        wire_types,
    )
    failing = set(re.findall(r"(?m)^(\S+)\(\d+,\d+\): error", type_faults(changed, tmp_path)))
    assert failing
    assert [name for name in failing if not re.match(r"js/games/\w+/", name)] == []


def test_only_a_games_folder_names_that_game():
    folders = {path.name for path in GAME_FOLDERS.iterdir() if path.is_dir()}
    names = {game: {game} for game in folders | set(GAMES)}
    # A notice is read from a dictionary, which the type check above can't see into.
    names["unsaid"].add("word_of_the_day")
    for game, info in GAMES.items():
        names[game].add(info.title)
    sources = [*STATIC.rglob("*"), *(STATIC.parent / "site").rglob("*")]
    mentions = [
        f"{path.relative_to(STATIC.parent)} names {name}"
        for path in sources
        if path.suffix in SOURCE_SUFFIXES
        for game in names
        if not path.is_relative_to(GAME_FOLDERS / game)
        for name in names[game]
        if re.search("[ _-]?".join(map(re.escape, re.split("[ _]", name))), path.read_text(), re.I)
    ]
    assert mentions == []


def test_a_new_folder_is_served_with_no_change_elsewhere(tmp_path):
    copy = shutil.copytree(STATIC, tmp_path / "static")
    folder = copy / "js" / "games" / "newcomer"
    (folder / "css").mkdir(parents=True)
    (folder / "css" / "board.css").write_text(".newcomer { --game: teal; }")
    for name in ("game.js", "rules.js", "board.js"):
        (folder / name).write_text("export default {};")
    assets = load_assets(copy)
    assert game_modules(assets)["newcomer"] == ["game", "rules"]
    sheet = assets.text(STYLESHEET)
    assert sheet.index(".newcomer {") > sheet.index(".coach {")
