"""Fetches a program into the cache, from conda-forge or from Debian, with no need of root."""

import asyncio
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wordrace.local.folders import changing_cache

FETCH_TIMEOUT_S = 600
DEBIAN_SUITE = "trixie"
DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
MAX_MIRRORS = 3
# A conda environment can't be moved once made, so it is built in place and marked when whole.
WHOLE = ".whole"


class Unavailable(Exception):
    """One source couldn't supply the program. Another may."""


def is_whole(prefix: Path) -> bool:
    return (prefix / WHOLE).exists()


def from_conda(spec: str, name: str) -> Path:
    """Installs `spec` from conda-forge as `name` in the cache, and returns that folder."""
    with changing_cache() as cache:
        prefix = cache / name
        if not is_whole(prefix):
            _progress(f"Fetching {spec} from conda-forge into {cache} ...")
            shutil.rmtree(prefix, ignore_errors=True)
            # In a process of its own, because rattler's threads outlive the work they do.
            _run([sys.executable, "-m", __name__, spec, str(prefix)])
            (prefix / WHOLE).touch()
        return prefix


async def _install(spec: str, prefix: Path) -> None:
    import rattler  # slow to import, and needed only on a first start

    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=rattler.Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=Path(downloads, "packages"), show_progress=False
        )


def from_debian(
    package: str, name: str, suite: str | None = None, keyring: Path = DEBIAN_KEYRING
) -> Path:
    """Unpacks `package` as `name` in the cache. The machine's own apt state isn't touched.

    `package` may be several, with spaces between, such as a program and its libraries.
    With a `suite`, no other will do. Without one, the machine's own sources are the last resort.
    """
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        raise Unavailable("this system has no apt")
    with changing_cache() as cache:
        prefix = cache / name
        if is_whole(prefix):
            return prefix
        _progress(f"Fetching {package} from this machine's apt mirror into {cache} ...")
        reasons = []
        sources = _apt_sources(suite or DEBIAN_SUITE, keyring)
        for source in sources if suite else [*sources, None]:
            try:
                _unpack(package, source, prefix)
            except Unavailable as error:
                reasons.append(str(error))
            else:
                (prefix / WHOLE).touch()
                return prefix
        raise Unavailable(reasons[0] if reasons else "apt has no Debian mirror")


def _apt_sources(suite: str, keyring: Path) -> list[str]:
    """The suite on each of the mirrors in use here."""
    ask = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    listed = _run([*ask, "Identifier: Packages", "Component: main"])
    mirrors = [
        uri for uri in dict.fromkeys(listed.split()) if "debian" in uri and "security" not in uri
    ]
    return [f"deb [signed-by={keyring}] {uri} {suite} main\n" for uri in mirrors[:MAX_MIRRORS]]


def _unpack(package: str, source: str | None, prefix: Path) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
        work = Path(scratch)
        for folder in ("lists/partial", "archives/partial", "none"):
            (work / folder).mkdir(parents=True)
        options = {"Dir::State::lists": f"{work}/lists", "Dir::Cache": str(work)}
        options |= {"Acquire::Languages": "none"}
        if source:
            (work / "sources.list").write_text(source)
            options["Dir::Etc::sourcelist"] = f"{work}/sources.list"
            options["Dir::Etc::sourceparts"] = f"{work}/none"
        # The machine's hooks look after its own lists and caches, which we leave alone.
        hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")
        (work / "apt.conf").write_text("".join(f"#clear APT::Update::{h};\n" for h in hooks))
        apt = ["apt-get", "-qq", "-c", f"{work}/apt.conf"]
        apt += [f"-o{key}={value}" for key, value in options.items()]
        _run([*apt, "update"])
        _run([*apt, "download", *package.split()], cwd=work)
        shutil.rmtree(prefix, ignore_errors=True)
        for archive in work.glob("*.deb"):
            _run(["dpkg", "-x", str(archive), str(prefix)])


def _run(command: list[str], cwd: Path | None = None) -> str:
    try:
        done = subprocess.run(
            command, cwd=cwd, capture_output=True, text=True, timeout=FETCH_TIMEOUT_S, check=False
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"no answer in {FETCH_TIMEOUT_S} s") from None
    if done.returncode:
        lines = done.stderr.strip().splitlines()
        raise Unavailable(lines[-1] if lines else f"{command[0]} exited with {done.returncode}")
    return done.stdout


def _progress(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
