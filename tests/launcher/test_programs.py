import os
import pwd
from contextlib import ExitStack

import pytest

from wordrace.errors import LaunchError
from wordrace.local import data, fetch, folders, programs

SOMEBODY_ELSE = pwd.struct_passwd(("other", "x", 54321, 54321, "", "/", "/bin/false"))


@pytest.fixture
def machine(scratch, monkeypatch):
    """A machine with no server on it, an empty cache and no network. Returns its PATH."""

    def offline(*_):
        raise fetch.Unavailable("no network")

    (scratch / "bin").mkdir(mode=0o755)
    monkeypatch.setenv("PATH", str(scratch / "bin"))
    monkeypatch.setenv("WORDRACE_CACHE", str(scratch / "cache"))
    monkeypatch.setattr(programs, "POSTGRES_PLACES", ())
    monkeypatch.setattr(programs, "NATS_PLACES", ())
    monkeypatch.setattr(fetch, "from_conda", offline)
    monkeypatch.setattr(fetch, "from_debian", offline)
    return scratch / "bin"


def install(folder, name, says=""):
    (folder / name).write_text(f"#!/bin/sh\necho '{says}'\n")
    (folder / name).chmod(0o755)
    return folder / name


def test_a_suitable_nats_on_the_machine_is_used_but_not_for_a_cluster(machine):
    program = install(machine, "nats-server", "nats-server: v2.10.7")
    assert programs.find_nats() == program
    with pytest.raises(LaunchError, match=r"2\.10\.27 or later"):
        programs.find_nats(programs.MIN_NATS_CLUSTER)


def test_with_no_way_to_get_nats_the_install_command_is_named(machine):
    install(machine, "nats-server", "nats-server: v2.9.10")
    install(machine, "dnf")
    with pytest.raises(LaunchError, match=r"(?s)no network.*(dnf|brew) install nats-server"):
        programs.find_nats()


def test_data_keeps_to_the_postgres_version_that_made_it(machine):
    install(machine, "postgres", "postgres (PostgreSQL) 16.4")
    install(machine, "initdb")
    assert programs.find_postgres(None) == programs.find_postgres(None, 16) == machine
    with pytest.raises(LaunchError, match="PostgreSQL 15, which made this data folder"):
        programs.find_postgres(None, 15)


def test_half_of_a_download_is_never_used(machine):
    (folders.cache() / "nats-debian" / "bin").mkdir(parents=True)
    install(folders.cache() / "nats-debian" / "bin", "nats-server", "v2.11.0")
    with pytest.raises(LaunchError):
        programs.find_nats()


@pytest.fixture
def claim(monkeypatch):
    """Claims a data folder as root does, for a PostgreSQL that runs as somebody else."""
    monkeypatch.setattr(folders, "postgres_user", lambda _: SOMEBODY_ELSE)
    with ExitStack() as held:
        yield lambda folder: data.claim(folder, held)


def test_a_private_parent_is_named_and_never_loosened(scratch, claim):
    (scratch / "home").mkdir(mode=0o700)
    with pytest.raises(LaunchError, match=f"{scratch}/home is private"):
        claim(scratch / "home" / "data")
    assert (scratch / "home").stat().st_mode & 0o777 == 0o700
    assert os.listdir(scratch / "home") == []


def test_a_private_folder_is_opened_only_if_it_holds_nothing_else(scratch, claim):
    for name in ("empty", "used"):
        (scratch / name).mkdir(mode=0o700)
    (scratch / "used" / "diary").touch()
    claim(scratch / "empty")
    with pytest.raises(LaunchError, match="used is private"):
        claim(scratch / "used")
    assert (scratch / "empty").stat().st_mode & 0o777 == 0o711
    assert (scratch / "used").stat().st_mode & 0o777 == 0o700
