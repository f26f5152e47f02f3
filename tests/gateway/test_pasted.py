"""Links and codes, after a chat app or a thumb has been at them."""

import pytest

from wordrace_gateway.clubs import codes
from wordrace_gateway.players import pasted, tokens
from wordrace_gateway.site.addresses import MAX_PATH_CHARS, mended
from wordrace_shared.contracts.errors import Refusal

ID = "abcdefgh2345mnop"
RECOVERY = "ABCD-EFGH-JKLM-NPQR-STUV-WXYZ"
ENDINGS = [
    "/",
    "//",
    ".",
    ",",
    "!",
    ")",
    ").",
    "…",
    "'",
    "”",
    ">",
    "*",
    "_",
    " ",
    "\u200b",
    "。",
    "🎉",
]


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    "path", [f"/m/{ID}", f"/m/{ID}/replay", "/c/ABCDEF", "/leaderboards", "/daily/suit_spell"]
)
def test_what_sticks_to_the_end_of_a_link_is_dropped(path, ending):
    assert mended(path + ending) == path


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        (f"/M/{ID.upper()}", f"/m/{ID}"),
        (f"//m//{ID}", f"/m/{ID}"),
        (f"/m/{ID[:8]} {ID[8:]}", f"/m/{ID}"),
        (f"/m/{ID} see you there", f"/m/{ID}"),
        (f"/m/{ID}?watch", f"/m/{ID}"),
        ("/m/abcdefgh2345mn0p", f"/m/{ID}"),
        ("/c/abc-def", "/c/ABCDEF"),
        ("/daily/suit-spell", "/daily/suit_spell"),
        ("/daily/suitspell", "/daily/suit_spell"),
        (f"/m/{ID}Come play", f"/m/{ID}"),
        (f"/m/1{ID}see", f"/m/1{ID}"),
        (f"/m/{ID}https://example.org/m/{ID}", f"/m/{ID}"),
        ("/c/ABCDEFand", "/c/ABCDEF"),
        ("/ABCDEF", "/c/ABCDEF"),
        ("/abc234", "/c/ABC234"),
        ("/leaderboard", "/leaderboards"),
        ("/daily", "/"),
        ("/Rules", "/rules"),
        ("/.", "/"),
    ],
)
def test_a_link_that_was_retyped_or_broken_finds_its_page(asked, meant):
    assert mended(asked) == meant


@pytest.mark.parametrize(
    "path", ["/nowhere", "/search", "/m", "/m/a/b/c", "/привет", "//example.org/x"]
)
def test_an_address_that_means_no_page_stays_as_it_is(path):
    assert mended(path) == path


@pytest.mark.parametrize(
    "typed",
    [
        "ABCDEF.",
        "“abcdef”",
        "Join Quiz night on Wordrace. The code is ABCDEF.\nhttps://example.org/c/ABCDEF",
        "the code is abcdef, see you",
        "<https://example.org/c/ABCDEF/>",
        "https://l.example/?u=https%3A%2F%2Fexample.org%2Fc%2FABCDEF",
        "\u0410\u0412\u0421D\u0415F",
    ],
)
def test_a_clubs_code_is_found_in_what_came_with_it(typed):
    assert codes.code_in(typed) == "ABCDEF"


def test_two_codes_are_not_guessed_between():
    assert codes.code_in("ABCDEF or GHJKMN") is None


@pytest.mark.parametrize(
    "typed",
    [
        RECOVERY.lower().replace("-", " "),
        RECOVERY.replace("-", "\N{EN DASH}") + ".",
        f"My Wordrace code: {RECOVERY} (keep it safe)",
        f"https://example.org/link#{RECOVERY}).",
        f"https://example.org/link%23{RECOVERY}",
    ],
)
def test_a_sign_in_code_is_found_in_what_came_with_it(typed):
    assert tokens.code_hash(tokens.code_in(typed)) == tokens.code_hash(RECOVERY)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (RECOVERY[:-5], "that has 20"),
        (f"{RECOVERY}, or {RECOVERY[::-1]}", "more than one"),
        ("x" * 5000, "no code"),
    ],
)
def test_a_bad_sign_in_code_is_told_why(typed, words):
    with pytest.raises(Refusal, match=words):
        tokens.code_in(typed)


def test_the_work_on_what_was_pasted_is_bounded():
    assert len(pasted.plain("\ufdfa" * 5000)) == pasted.MAX_CHARS
    longest = "/rules".ljust(MAX_PATH_CHARS, ".")
    assert (mended(longest), mended(longest + ".")) == ("/rules", longest + ".")
