import itertools

import pytest

from tests.gateway.clients import Client, drop, refusal, until
from tests.rules.newest import LISTS


async def test_a_guest_needs_no_body_and_gets_a_cookie_that_scripts_cannot_read(stranger):
    response = await stranger.request("POST", "players")
    player = response.json()
    assert response.status_code == 201
    assert "httponly" in response.headers["set-cookie"].lower()
    cookie = {"cookie": f"wordrace={response.cookies['wordrace']}"}
    me = (await stranger.request("GET", "me", headers=cookie)).json()
    assert (me["id"], me["name"], me["devices"]) == (player["id"], player["name"], 1)
    session = await stranger.request("GET", "session", headers=cookie)
    assert session.json() == {"me": me}
    assert session.cookies["wordrace"] == player["token"]


async def test_an_https_sites_cookie_stays_secure_behind_a_proxy_that_is_not_trusted(new_stack):
    site = "https://play.example"
    browser = Client(new_stack(leaderboards=0, env={"WORDRACE_PUBLIC_URL": site}).url)
    made = await browser.request("POST", "players", headers={"origin": site})
    cookie = {"cookie": f"wordrace={made.json()['token']}"}
    renewed = await browser.request("GET", "session", headers=cookie)
    for response in (made, renewed):
        assert "; secure" in response.headers["set-cookie"].lower()


@pytest.mark.parametrize("path", ["me", "rules", "matches/nosuchmatch0", "nowhere"])
async def test_no_cache_may_keep_a_reply_or_an_error(ann, path):
    assert (await ann.request("GET", path)).headers["cache-control"] == "no-store"


async def test_a_bad_token_is_refused_but_a_bad_cookie_reads_as_a_stranger(stranger, ann):
    path, wrong = f"matches/{await ann.endless()}", ann.token[:-32] + "0" * 32
    bearer = {"authorization": f"Bearer {wrong}"}
    assert await stranger.refused("GET", path, headers=bearer) == (401, "unauthorized")
    response = await stranger.request("GET", path, headers={"cookie": f"wordrace={wrong}"})
    assert response.json()["you"] is None
    assert await stranger.get("session") == {"me": None}
    assert await stranger.refused("GET", "me") == (401, "unauthorized")


async def test_a_move_counts_once_and_a_refused_one_changes_nothing(stranger, ann, bob):
    path = f"matches/{await ann.endless()}"
    moved = await ann.post(f"{path}/moves", drop(0))
    assert moved["seats"][0]["player"] == {"id": ann.id, "name": ann.name, "bot": False}
    assert await ann.post(f"{path}/moves", drop(0)) == moved
    assert (await ann.refused("POST", f"{path}/moves", drop(2)))[0] == 409
    assert (await ann.refused("POST", f"{path}/moves", drop(0, 5)))[0] == 409
    assert (await bob.refused("POST", f"{path}/moves", drop(1)))[0] == 403
    assert (await stranger.refused("POST", f"{path}/moves", drop(1)))[0] == 401
    assert await ann.get(path) == moved


async def test_a_bad_body_is_refused_clearly(ann):
    path = f"matches/{await ann.endless()}/moves"
    extra = b'{"n": 0, "type": "hold", "x": %s}'
    for body, expected in [
        (b"", (400, "bad_json")),
        (b"{", (400, "bad_json")),
        (b'{"type": "\xff"}', (400, "bad_json")),
        (extra % (b"[" * 16 + b"]" * 16), (400, "bad_json")),
        (extra % (b"[" * 30_000 + b"]" * 30_000), (400, "bad_json")),
        (b"[]", (400, "bad_request")),
        (b'{"n": "0", "type": "hold"}', (400, "bad_request")),
        (b'{"n": 0, "type": "drop", "column": 7}', (400, "bad_request")),
        (b" " * 65_537, (413, "too_large")),
    ]:
        assert await ann.refused("POST", path, content=body) == expected, body[:40]
    deepest = (extra % (b"[" * 15 + b"]" * 15)).ljust(65_536)
    assert (await ann.request("POST", path, content=deepest)).json()["seats"][0]["moves"] == 1


async def test_a_body_is_json_even_if_curl_calls_it_a_form(stranger):
    form = {"content-type": "application/x-www-form-urlencoded"}
    response = await stranger.request("POST", "players", None, form, content='{"bot": true}')
    assert response.json()["bot"]


async def test_a_body_of_no_stated_length_is_bounded_too(ann):
    async def chunks():
        for _ in range(65):
            yield b" " * 1024

    assert await ann.refused("POST", "matches", content=chunks()) == (413, "too_large")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("matches/nosuchmatch", (404, "unknown_match")),
        ("matches/*", (404, "unknown_match")),
        ("matches/a.b.%3E/record", (404, "unknown_match")),
        ("matches/nosuchmatch/qr.svg", (404, "unknown_match")),
        ("players/nosuchplayer", (404, "unknown_player")),
        ("players/%00/matches", (404, "unknown_player")),
        ("leaderboards/chess/daily/easy", (404, "unknown_game")),
        ("leaderboards/unsaid/daily/easy?limit=101", (400, "bad_request")),
        ("leaderboards/unsaid/daily/easy?window=year", (400, "bad_request")),
        ("leaderboards/unsaid/daily/easy?cursor=%00", (400, "bad_cursor")),
        ("leaderboards/unsaid/daily/easy?date=0001-01-01", (400, "bad_date")),
        ("nothing", (404, "not_found")),
    ],
)
async def test_a_bad_address_gets_a_problem_document(stranger, path, expected):
    assert await stranger.refused("GET", path) == expected


@pytest.mark.parametrize("host", [b"a:b", b"a:99999", b"[", b"\xe9"])
async def test_a_malformed_host_is_refused(stranger, host):
    for path in ("/", "live?limit=x"):
        assert await stranger.refused("GET", path, headers={"host": host}) == (400, "bad_request")


async def test_a_wrong_method_gets_a_problem_document(stranger):
    assert refusal(await stranger.request("PUT", "me")) == (405, "method_not_allowed")


async def test_another_sites_page_cannot_write_with_the_cookie(stranger, ann):
    cookie = {"cookie": f"wordrace={ann.token}"}
    for foreign in (
        {"origin": "https://x.example"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        for method, path in (("DELETE", "me"), ("POST", "players")):
            refused = await stranger.refused(method, path, headers=cookie | foreign)
            assert refused == (403, "bad_origin")
    own = await stranger.request("POST", "me/link", headers=cookie | {"origin": stranger.url})
    assert own.status_code == 200


async def test_every_reply_that_shows_a_player_has_their_name(stranger, ann):
    match_id = await ann.endless()
    await ann.post(f"matches/{match_id}/moves", drop(0))
    await ann.post(f"matches/{match_id}/moves", {"n": 1, "type": "resign"})

    async def own_row():
        board = await stranger.get(f"leaderboards/unsaid/endless/easy?around={ann.id}")
        return [row for row in board["entries"] if row["player"]["id"] == ann.id]

    shown = [
        *await until(own_row),
        await stranger.get(f"players/{ann.id}"),
        *(await stranger.get(f"matches/{match_id}/record"))["seats"],
        *(await stranger.get(f"matches/{match_id}/replay"))["start"]["seats"],
        *(await stranger.get(f"players/{ann.id}/matches"))["matches"][0]["seats"],
        *(await ann.get("me/matches?state=over"))["matches"][0]["seats"],
    ]
    assert [each["player"]["name"] for each in shown] == [ann.name] * 6
    assert (await ann.get("me/matches?state=open"))["matches"] == []


async def test_a_house_bot_has_a_name_and_a_profile(ann):
    match = await ann.get(f"matches/{await ann.challenge(bots=['adept'])}")
    bot = match["seats"][1]["player"]
    assert (bot["name"], bot["bot"]) == ("Quill the Adept", True)
    assert (await ann.get(f"players/{bot['id']}"))["player"] == bot
    assert await ann.get(f"players/{ann.id}/versus/{bot['id']}") == {
        "wins": 0,
        "losses": 0,
        "draws": 0,
    }


async def test_a_daily_has_a_preview_a_qr_code_and_a_place_in_the_calendar(ann):
    match = await ann.post("matches", {"game": "suit_spell", "mode": "daily"})
    path = f"matches/{match['id']}"
    readout = await ann.get(f"{path}/preview?cards=2,0,5")
    assert readout["word"] == "".join(match["deal"][card]["letter"] for card in (2, 0, 5))
    assert await ann.refused("GET", f"{path}/preview?cards=a") == (400, "bad_request")
    code = await ann.request("GET", f"{path}/qr.svg")
    assert code.headers["content-type"].startswith("image/svg+xml")
    assert "<svg" in code.text

    async def days():
        return (await ann.get("me/calendar/suit_spell/standard"))["days"]

    assert [day["date"] for day in await until(days)] == [(await ann.get("today"))["date"]]


async def test_only_its_player_sees_which_hands_a_daily_made(stranger, ann, bob):
    match = await ann.post("matches", {"game": "suit_spell", "mode": "daily"})
    letters, words = [card["letter"] for card in match["deal"]], LISTS.valid
    orders = (order for size in (3, 4, 5) for order in itertools.permutations(range(7), size))
    cards = next(order for order in orders if "".join(letters[at] for at in order) in words)
    await ann.post(f"matches/{match['id']}/moves", {"n": 0, "type": "play", "cards": cards})
    await ann.post(f"matches/{match['id']}/moves", {"n": 1, "type": "done"})

    async def tagged():
        statistics = (await ann.get(f"players/{ann.id}"))["statistics"]
        return [each for each in statistics if each["tags"]]

    [own] = await until(tagged)
    for other in (stranger, bob):
        assert (await other.get(f"players/{ann.id}"))["statistics"] == [own | {"tags": {}}]
