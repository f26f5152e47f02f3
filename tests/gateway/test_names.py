import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordrace_gateway.players import guest_names, names, obscenities
from wordrace_shared.contracts.errors import Refusal


def clash(one, other):
    one, other = names.checked(one), names.checked(other)
    return one.shape_key == other.shape_key or one.caseless_key == other.caseless_key


def code_for(name):
    with pytest.raises(Refusal) as refused:
        names.checked(name)
    return refused.value.code


@pytest.mark.parametrize(
    "fake",
    [
        "AIice",
        "aIice",
        "A1ice",
        "A|ice",
        "ALICE",
        "Alice.",
        "A lice",
        "\u0410lice",
        "\u0391lic\u0435",
        "\uff21lice",
        "\U0001d400lice",
        "Ali\u0307ce",
        "Al\u0131\u0307ce",
        "Alice\ufe0f",
        "Alice\u2800",
    ],
)
def test_a_look_alike_clashes_with_the_name_it_copies(fake):
    assert clash("Alice", fake)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Elia", "Ella"), ("José", "Jose"), ("Ann", "Anna"), ("Sam 2", "Sam 3"), ("कमल", "कमला")],
)
def test_names_that_differ_to_the_eye_do_not_clash(one, other):
    assert not clash(one, other)


@pytest.mark.parametrize(
    "name",
    [
        *("李", "さくら", "김민준", "Ярослав", "Αλέξης", "محمد", "שרה", "प्रिया", "น้ำผึ้ง"),
        *("Nguyễn", "O'Brien", "Anne-Marie", "نیک\u200cروش", "Sam 🎲", "<b>Bo</b>"),
        *("Scunthorpe", "Pakistan", "Spicer", "Fagan", "Nigel", "Niger", "Nazir", "Van Dyke"),
        *("Raccoon", "Sniggers", "Dick", "Cassandra"),
        *("Chin K.", "Trần Ny", "Na Zi", "Pak 1", "Chirag Head", "Jenni G. Gerber"),
    ],
)
def test_ordinary_names_in_any_script_are_taken_as_they_are(name):
    assert names.checked(name).text == name


@pytest.mark.parametrize(
    "name",
    ["", " ", "x" * 33, "Al\u200bice", "Al\u200dice", "\u202eecilA", "A\0", "\u3164", "..."],
)
def test_empty_long_and_invisible_names_are_refused(name):
    assert code_for(name) == "bad_name"


def test_a_tower_of_accents_is_refused():
    assert code_for("Z" + "\u0301\u0302" * 4) == "bad_name"


@pytest.mark.parametrize(
    "hidden",
    [
        *("snttbg", "kSNTT0Gk", "s n t t b g", "OvtErgneq", "snnnt 99"),
        *("ovt snt tbgf", "kksnTTbg", "er gneq", "AnMv", "a.n.m.v", "Zl Anmv"),
    ],
)
def test_slurs_are_refused_however_they_are_dressed(hidden):
    name = codecs.decode(hidden, "rot13")
    assert code_for(name) == "offensive_name"
    assert code_for(name.replace("a", "\u0430")) == "offensive_name"


@pytest.mark.parametrize(
    "hidden",
    [
        *("Shpx", "fuvg", "Phag", "Ovgpurf", "Nffubyr", "Jnaxref", "Gjng", "Fyhgf", "Pbpx"),
        "Cvff Bss",
        *("Zbgureshpxre", "Ohyyfuvg", "Qvpxurnq", "Qvpx Urnq", "Ovt Qvpx", "Nff Ung"),
        "Gur Fuvg Pyho",
        *("shhhhpx", "fuvvvvg", "nfffff", "s h p x", "F.U.V.G.", "sh px", "fu vg", "s*h*p*x"),
        "p b p x",
        *("fu1g", "5u1g99", "o!gpu", "n$$", "N55", "f1hg", "fu1g!", "5 u 1 g", "q1pxu3nq", "sipx"),
        *("fVhg", "fuyg", "c155", "fu177l", "o0085", "fu1g12345"),
        *("s*px", "s**x", "s***", "S***vat Obo", "fu*g", "n**ubyr", "p#ag", "s@px", "**fuvg**"),
        "Süpx",
        *("kkshpxrekk", "ovtfuvgybeq", "fuvgjvmneq", "vybirpbpx", "zenffzna", "fhpxzlqvpx"),
        "cvffonol69",
        *("OboGurGjng", "Fphagubecr Phag", "Fuv Fuvg", "gurjuber"),
    ],
)
def test_obscenities_are_refused_however_they_are_dressed(hidden):
    name = codecs.decode(hidden, "rot13")
    assert code_for(name) == "offensive_name"
    cyrillic = str.maketrans("aceio", "\u0430\u0441\u0435\u0456\u043e")
    assert code_for(name.translate(cyrillic)) == "offensive_name"


@pytest.mark.parametrize("first", [0xFF41, 0x1D41A, 0x24D0, 0x1F170], ids=hex)
def test_an_obscenity_in_fancy_letters_is_refused_as_a_clubs_name(first):
    word = "".join(chr(first + ord(c) - ord("a")) for c in codecs.decode("fuvg", "rot13"))
    with pytest.raises(Refusal) as refused:
        names.tidied(f"The {word} Club")
    assert refused.value.code == "offensive_name"


@pytest.mark.parametrize(
    "name",
    [
        *("Penistone", "Dickens", "Hancock", "Cockburn", "Cummings", "Fanny", "Kshitij", "Dikshit"),
        *("Yamashita", "Shital", "Fukuda", "Phuc", "Wankhede", "Assange", "Titus", "Shiitake"),
        *("Bitchenko", "Babitch", "Nwankwo", "Slutsky", "Atwater", "Pissarro", "Dildora"),
        *("Supaporn", "Porn", "Semen", "Clitheroe", "Blatchley", "Shilts", "Batarse", "Annus"),
        "Dacunto",
        *("Anuš", "Fučko", "Assim", "Manasses", "Hen Tai", "Fu Kin", "Tittles"),
        *("Dick King", "Dick Long", "Dickman", "Jan de Cock", "HanCock", "Ishita99", "Ana1"),
        "Harshit_7",
        *("Shi Tao", "Shi T.", "Wan King", "Phuc K.", "T. Watt", "P. Ennis", "S. Hite", "Manas S."),
        *("Chris Lutz", "Marc Unterberg", "Bit Chan", "Ana L.", "chrislutz", "pattwatson"),
        *("Assassin", "Assess", "Classic", "Cocktail", "Tilts", "Pussycat", "Arsenal", "Cum Laude"),
        *("Blue Tit", "FC Kings", "whoreadsthis", "Player 455", "Room 7175", "A**", "*Ana*"),
        *("Jeff***Bob", "Fu李"),
    ],
)
def test_names_and_words_that_only_hold_an_obscenity_are_taken(name):
    for typed in (name, name.lower(), name.upper()):
        assert names.checked(typed).text == typed


@pytest.mark.parametrize("name", ["Player{}", "gamer{}", "{}King", "Mr{}Lol"])
@pytest.mark.parametrize("number", [455, 2455, 4556, 7175, 8008, 12800895, 94559985])
def test_a_number_in_a_name_spells_nothing_by_itself(name, number):
    assert names.checked(name.format(number)).text == name.format(number)


def test_a_stored_name_that_would_now_be_refused_keeps_its_keys():
    word = codecs.decode("fuvg", "rot13")
    assert names.keyed(word.title()) == (word.title(), word, word)


@pytest.mark.parametrize(
    "name", ["Former player", "f0rmer pIayer", *names.HOUSE_BOT_NAMES.values()]
)
def test_the_services_own_names_are_reserved(name):
    assert code_for(name) == "name_taken"


def test_every_guest_name_could_have_been_chosen():
    for quality in guest_names._QUALITIES.split():
        for creature in guest_names._CREATURES.split():
            assert names.checked(f"{quality} {creature}")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text(max_size=40))
def test_any_text_is_refused_or_becomes_a_name_that_stays_as_it_is(text):
    try:
        name = names.checked(text)
    except Refusal:
        return
    assert names.checked(name.text) == name
    assert len(names.numbered(name.text, 12345678).text) <= 32


ENGLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467\u200d\U0001f466"


@pytest.mark.parametrize(
    "name",
    [
        "Jo \U0001fa77",  # a pink heart, from Unicode 15
        "Jo \U0001fae9",  # a face with bags under its eyes, from 16
        "Jo \U0001faff",  # set aside for an emoji to come
        "Jo \u2764\ufe0f\u200d\U0001f525",
        "Jo 1\ufe0f\u20e3",
        f"Jo {ENGLAND}",
        "The Okonkwo-Fitzgeralds of Leeds"[:30] + FAMILY,
        "\U0001e4d0\U0001e4d1",  # Nag Mundari, from 15
    ],
)
def test_emoji_and_letters_that_are_newer_than_python_are_taken(name):
    assert names.checked(name).text == name


@pytest.mark.parametrize(
    "pasted", ["\ufeffJo", "\u202aJo\u202c", "Jo\u200e", "\u200bJo\u200b", "Jo\ufffc", "J\xado\n"]
)
def test_what_copying_brings_along_unseen_is_dropped(pasted):
    assert names.checked(pasted).text == "Jo"


def test_a_name_is_judged_by_tables_newer_than_this_pythons():
    assert names.checked("\U00010d50\U00010d71").caseless_key == "\U00010d70\U00010d71"  # Garay


def test_a_number_never_cuts_an_emoji_in_two():
    assert names.numbered("x" * 29 + FAMILY * 3, 2).text == "x" * 29 + FAMILY + " 2"


@pytest.mark.parametrize("sign", ["\ufdfa", "\u33c2", "\u24b3"])
def test_a_name_of_signs_that_stand_for_many_words_takes_few_comparisons(sign, monkeypatch):
    runs = []
    monkeypatch.setattr(obscenities, "_spells_phrase", runs.append)
    names.checked(sign * 20 + "passXIx*x1!")
    assert 0 < len(runs) < 1000
