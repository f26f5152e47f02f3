"""Builds an image by following its Dockerfile, each RUN under bubblewrap."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from string import Template

from tests.containers.bases import base_image
from tests.support.programs import find_tool

# What pip needs in order to reach its index from this machine.
NETWORK_FILES = [
    f"/etc/{name}" for name in ("resolv.conf", "nsswitch.conf", "hosts", "ssl", "pip.conf")
]
NETWORK_VARIABLES = re.compile(r"PIP_(INDEX_URL|CERT|DEFAULT_TIMEOUT)|(HTTPS?|NO)_PROXY", re.I)
RUN_TIMEOUT_S = 900


def context_files(context, dockerfile):
    """What Docker would be sent. Of the patterns that cover a file, the last one decides."""
    rules = []
    for line in Path(f"{dockerfile}.dockerignore").read_text().split():
        pattern = re.escape(line.removeprefix("!")).replace(r"\*\*/", "(.+/)?")
        rules.append((re.compile(pattern.replace(r"\*", "[^/]*") + "(/.*)?"), line[0] == "!"))
    found = [path.relative_to(context) for path in context.rglob("*") if not path.is_dir()]
    return sorted(
        path
        for path in found
        if next((kept for rule, kept in reversed(rules) if rule.fullmatch(str(path))), True)
    )


class Builder:
    """Builds in `folder`, and only once from the same files."""

    def __init__(self, folder):
        self._folder, self._built = folder, {}

    def build(self, context, dockerfile):
        files = context_files(context, dockerfile)
        key = dockerfile.read_text(), *((path, (context / path).read_bytes()) for path in files)
        if key not in self._built:
            self._built[key] = _follow(dockerfile, context, files, self._folder)
        return self._built[key]


def _follow(dockerfile, context, files, folder):
    """Returns the last stage's image."""
    named, stage = {}, None
    for line in dockerfile.read_text().replace("\\\n", "").splitlines():
        verb, _, rest = line.partition(" ")
        match line.split():
            case [] | ["#", *_] | ["EXPOSE", _]:
                pass
            case ["FROM", base, *alias]:
                stage = _Stage(base, Path(tempfile.mkdtemp(dir=folder), "root"))
                named[f"--from={alias[-1] if alias else len(named)}"] = stage
            case ["RUN", *_]:
                stage.run(rest)
            case ["COPY", earlier, source, target] if earlier in named:
                stage.take(named[earlier].path(source), target)
            case ["COPY", *sources, target]:
                for source in sources:
                    stage.copy(context, files, Path(source), target)
            case ["ENV", *pairs]:
                env = stage.image.env
                added = dict(Template(pair).substitute(env).split("=", 1) for pair in pairs)
                stage.change(env=env | added)
            case ["WORKDIR", workdir]:
                stage.path(workdir).mkdir(parents=True, exist_ok=True)
                stage.change(workdir=workdir)
            case ["USER", user]:
                stage.change(user=user)
            case ["ENTRYPOINT", *_]:
                stage.change(entrypoint=tuple(json.loads(rest)), command=())
            case _:
                raise NotImplementedError(f"Nothing here follows this {verb}: {line}")
    return stage.image


class _Stage:
    def __init__(self, base, root):
        self.image = base_image(base, root)

    def path(self, inside):
        return self.image.root / Path(self.image.workdir, inside).relative_to("/")

    def change(self, **changes):
        self.image = replace(self.image, **changes)

    def take(self, folder, target):
        shutil.copytree(folder, self.path(target), symlinks=True, copy_function=os.link)

    def copy(self, context, files, source, target):
        wanted = [path for path in files if path.is_relative_to(source)]
        assert wanted, f"COPY can't find {source}, or the dockerignore leaves it out."
        for path in wanted:
            if path == source:
                copy = self.path(target) / path.name if target.endswith("/") else self.path(target)
            else:
                copy = self.path(target) / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(context / path, copy, follow_symlinks=False)

    def run(self, script):
        image = self.image
        assert image.user == "0:0", "Only root's steps are followed."
        command = [find_tool("bwrap"), "--unshare-all", "--share-net", "--die-with-parent"]
        command += ["--uid", "0", "--gid", "0", "--bind", image.root, "/"]
        command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        for target, source in (image.programs | {name: name for name in NETWORK_FILES}).items():
            command += ["--ro-bind-try", source, target]
        env = {name: os.environ[name] for name in os.environ if NETWORK_VARIABLES.fullmatch(name)}
        done = subprocess.run(
            [*command, "--chdir", image.workdir, "sh", "-c", script],
            env=env | image.env,
            capture_output=True,
            text=True,
            timeout=RUN_TIMEOUT_S,
        )
        assert done.returncode == 0, f"RUN {script}\n{done.stdout}{done.stderr}"
