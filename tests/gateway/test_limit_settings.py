import re

import pytest

from tests.support.environment import CHECKOUT
from wordrace_gateway import limits
from wordrace_gateway.limit_settings import address_key, by_name, limiter_from, networks
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.settings import Settings, SettingsError


def allowed(limiter, rate, most=3000):
    for count in range(most):
        try:
            limiter.spend(rate, "ann")
        except Refusal:
            return count
    return most


@pytest.mark.parametrize(
    "text",
    [
        "new_players=7/1,reports=off,open_matches=3,sockets_per_player=off",
        " New-Players = 7 / 1 ;\n REPORTS=OFF open_matches=3, sockets_per_player=off,",
    ],
)
def test_the_host_changes_some_limits_and_the_rest_stay(text):
    limiter = limiter_from(Settings(limits=text))
    rates = (limits.NEW_PLAYERS, limits.REPORTS, limits.NEW_CLUBS)
    assert [allowed(limiter, rate) for rate in rates] == [7, 3000, limits.NEW_CLUBS.burst]
    caps = (limits.OPEN_MATCHES, limits.SOCKETS_PER_PLAYER, limits.SOCKETS_PER_ADDRESS)
    assert [limiter.most(cap, "ann") for cap in caps] == [3, None, 4000]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("new_player=5/1", "Try new_players"),
        ("new_players=5", "as in new_players=1000/30"),
        ("new_players=0/1", "as in new_players=1000/30"),
        ("open_matches=5/1", "as in open_matches=50"),
        ("open_matches=1,000", "no commas"),
        ("moves=off,moves=5/5", "moves twice"),
    ],
)
def test_a_mistake_in_the_limits_is_named(text, hint):
    with pytest.raises(SettingsError, match=f"WORDRACE_LIMITS.*{hint}"):
        limiter_from(Settings(limits=text))


def test_an_exempt_network_may_be_narrower_than_what_counts_as_one_address():
    exempt = networks("2001:db8::10/124, 192.0.2.7", "")
    hosts = ("2001:db8::11", "2001:db8::21", "::ffff:192.0.2.7", "192.0.2.8", "unknown")
    found = [isinstance(address_key(host, exempt), limits.Exempt) for host in hosts]
    assert found == [True, False, True, False, False]
    with pytest.raises(SettingsError, match="WORDRACE_EXEMPT_NETWORKS"):
        networks("school", "WORDRACE_EXEMPT_NETWORKS")


def test_the_manual_gives_every_limit_by_its_name_and_its_numbers():
    manual = (CHECKOUT / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \|.*\| ([\d,]+) \| ?([\d,]*) \|$", manual, re.MULTILINE)
    listed = {name: tuple(int(n.replace(",", "")) for n in row if n) for name, *row in rows}
    assert listed == {name: limit[1:] for name, limit in by_name().items()}
