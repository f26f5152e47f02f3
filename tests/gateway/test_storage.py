import pytest

from tests.gateway.clients import Client, drop, refusal, until
from tests.gateway.rivalries import CHALLENGE
from wordrace_gateway import storage
from wordrace_gateway.limits import EXEMPT_ORIGIN, Limiter
from wordrace_shared.contracts.errors import Refusal

DAY_S = 24 * 3600
SCHOOL, HOME = ({"x-forwarded-for": f"198.18.0.{host}"} for host in (1, 2))


class Meter(storage.StorageMeter):
    def __init__(self):
        self.now_s = 0.0
        super().__init__(Limiter(True, lambda: self.now_s))


def test_an_address_that_stores_all_that_it_can_stays_under_a_gigabyte_a_day():
    meter, stored_kb = Meter(), 0
    for meter.now_s in range(0, DAY_S + 1, 600):
        for kb in (100, storage.MOVE_KB):
            with pytest.raises(Refusal):
                while True:
                    meter.spend("one", kb)
                    stored_kb += kb
    assert 900_000 < stored_kb < 1_000_000


def test_a_school_of_500_can_race_house_bots_for_an_hour_without_a_pause():
    meter = Meter()
    race = {"seats": [{"player": {"id": each}} for each in ("pupil", "housenovice")]}
    for meter.now_s in range(0, 3600, 240):
        meter.spend("school", 500 * (storage.WRITE_KB + storage.match_kb(race)))
        meter.spend("school", 500 * 60 * storage.MOVE_KB)
    assert meter.take_untold()["school"] > 300_000


def test_an_exempt_network_is_not_counted():
    meter = Meter()
    meter.add(f"{EXEMPT_ORIGIN}one", 10**7)
    meter.spend(f"{EXEMPT_ORIGIN}one", 10**7)
    assert meter.take_untold() == {}


async def test_a_network_at_its_limit_finishes_its_games_and_starts_no_more(new_stack):
    env = {"RATE_LIMITS": "on", "LIMITS": "stored_kb=102/1", "TRUSTED_PROXIES": "127.0.0.0/8"}
    stack = new_stack(gateways=2, env={f"WORDRACE_{name}": value for name, value in env.items()})
    ann = await Client(stack.url).register()
    endless = {"game": "unsaid", "mode": "endless"}
    for _ in range(30):
        assert (await Client(stack.url).request("POST", "quick-match", {}, SCHOOL)).is_client_error
    match_id = (await ann.request("POST", "matches", endless, SCHOOL)).json()["id"]
    bots = CHALLENGE | {"bots": ["novice"]}
    made = [await ann.request("POST", "matches", bots, SCHOOL) for _ in range(4)]
    assert [response.status_code for response in made] == [201, 201, 201, 429]
    assert refusal(made[-1]) == (429, "storage_limit") and int(made[-1].headers["retry-after"]) > 60
    assert "storage_limit_reached" in stack.gateways[0].log
    assert (await ann.request("POST", "matches", endless, HOME)).is_success

    async with ann.watch(match_id, headers=SCHOOL) as watcher:
        answers = []
        while not answers or answers[-1]["type"] == "ack":
            await watcher.send(drop(0))
            answers.append(await watcher.answer())
    assert len(answers) > 30 and answers[-1]["code"] == "storage_limit"

    far = ann.at(stack.urls[1])

    async def far_gateway_knows():
        return (await far.request("POST", "matches", {}, SCHOOL)).status_code == 429

    await until(far_gateway_knows)
    assert (await far.request("DELETE", "me", None, SCHOOL)).status_code == 204
