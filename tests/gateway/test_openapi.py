import os
import subprocess
import sys
from datetime import timedelta

import pytest

from tests.gateway.clients import drop
from tests.gateway.evenings import Party

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


async def test_the_document_shows_the_wire_types_and_problems(stranger):
    document = await stranger.get("/schema/openapi.json")
    replies = document["paths"]["/api/v1/matches/{match_id}/moves"]["post"]["responses"]
    assert replies["200"]["content"]["application/json"]["schema"]["$ref"].endswith("/Match")
    assert replies["4XX"]["content"]["application/problem+json"]["schema"]["$ref"].endswith(
        "/Problem"
    )
    for path, method in (("me", "delete"), ("sign-out", "post")):
        assert "content" not in document["paths"][f"/api/v1/{path}"][method]["responses"]["204"]
    assert "columns" in document["components"]["schemas"]["Seat"]["properties"]
    assert "unsaid" in document["components"]["schemas"]["NewMatch"]["properties"]["game"]["enum"]


@pytest.mark.long
async def test_schemathesis_finds_no_crash_and_no_reply_outside_the_document(
    stack, ann, bob, tmp_path
):
    daily = await ann.post("matches", {"game": "suit_spell", "mode": "daily"})
    ended = await ann.endless()
    for move in (drop(0), {"n": 1, "type": "resign"}):
        await ann.post(f"matches/{ended}/moves", move)
    matches = [await ann.endless(), await ann.challenge(), daily["id"], ended]
    party = Party(await ann.post("clubs", {"name": "Fuzz"}), ann, [ann, bob])
    await party.admit(bob)
    weekly = {"starts_at": f"{(stack.now() + timedelta(days=2)):%FT%TZ}", "repeat": "weekly"}
    tournaments = [
        path.split("/")[1] for path in (await party.lobby(), await party.lobby(**weekly))
    ]
    # Most of the requests name things that exist, so that they get past the first check.
    (tmp_path / "schemathesis.toml").write_text(f"""
        [dictionaries]
        matches.values = {matches}
        players.values = ["{bob.id}", "houseadept"]
        clubs.values = ["{party.club["id"]}"]
        codes.values = ["{party.club["code"]}"]
        tournaments.values = {tournaments}
        games.values = ["unsaid"]
        modes.values = ["daily", "endless"]
        levels.values = ["easy"]
        cards.values = ["", "0,1,2", "6,6,6", "7", "99,0", "0,1,2,3,4,5,6,0"]
        [parameters]
        "query.cards" = {{ dictionary = "cards", probability = 0.8 }}
        "path.match_id" = {{ dictionary = "matches", probability = 0.7 }}
        "path.player_id" = {{ dictionary = "players", probability = 0.7 }}
        "path.club_id" = {{ dictionary = "clubs", probability = 0.8 }}
        "path.code" = {{ dictionary = "codes", probability = 0.5 }}
        "path.tournament_id" = {{ dictionary = "tournaments", probability = 0.8 }}
        "path.rival_id" = {{ dictionary = "players", probability = 0.7 }}
        "path.game" = {{ dictionary = "games", probability = 0.9 }}
        "path.mode" = {{ dictionary = "modes", probability = 0.9 }}
        "path.level" = {{ dictionary = "levels", probability = 0.9 }}
    """)
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{ann.url}/schema/openapi.json"),
            *("--checks", CHECKS, "--phases", "fuzzing", "--seed", "1", "--no-color"),
            *("--max-examples", os.environ.get("WORDRACE_TEST_EXAMPLES", "12")),
            *("--header", f"Authorization: Bearer {ann.token}"),
            # These would end the token that the other requests need.
            *("--exclude-operation-id", "erase", "--exclude-operation-id", "sign_out"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
