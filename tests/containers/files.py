"""A host's copy of the checkout, and what the real tools read in its deploy/ folder."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import yaml

from tests.support.environment import CHECKOUT
from tests.support.programs import find_tool


def run(*command, env=None, cwd=None):
    # Neither tool is asked for anything that needs a server, and neither could find one.
    command = (find_tool("bwrap"), "--dev-bind", "/", "/", "--unshare-net", *command)
    nowhere = {"DOCKER_HOST": "unix:///dev/null/none", "KUBECONFIG": os.devnull}
    env = {"PATH": os.defpath} | nowhere | (env or {})
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=120)


def output(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_checkout(folder, part="."):
    """Leaves out what git ignores, such as a developer's own passwords and backups."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", part)
    for name in filter(None, output(run("git", *listing, cwd=CHECKOUT)).split("\0")):
        if os.path.lexists(CHECKOUT / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name, follow_symlinks=False)
    return folder


@contextmanager
def changed(file, *removed):
    """Takes each piece of text out of the file. The block's end undoes that, and any other edit."""
    text = before = file.read_text()
    for piece in removed:
        assert piece in text
        text = text.replace(piece, "")
    file.write_text(text)
    try:
        yield
    finally:
        file.write_text(before)


def add_settings(checkout, settings):
    with (checkout / "deploy/.env").open("a") as file:
        file.writelines(f"{name}={value}\n" for name, value in settings.items())


def compose_project(checkout, file="deploy/compose.yaml"):
    config = (*(["--file", file] if file else []), "--profile=*", "config", "--format=json")
    printed = output(run(find_tool("docker-compose"), *config, cwd=checkout))
    # It prints a file that could be read again, in which each dollar sign is doubled.
    return json.loads(printed.replace("$$", "$"))


def kubernetes_objects(folder):
    made = yaml.safe_load_all(output(run(find_tool("kubectl"), "kustomize", folder)))
    return {(item["kind"], item["metadata"]["name"]): item for item in made}
