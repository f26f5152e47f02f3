"""A stand-in for `docker`, with as much of Compose as the manual uses."""

import re
from argparse import REMAINDER, ArgumentParser
from functools import partial
from pathlib import Path

from tests.containers.container import Mount, Spec, ids_of, only
from tests.containers.files import compose_project, output, run
from tests.support.programs import find_tool

FOLLOWED = """image build command entrypoint environment user working_dir read_only cap_drop tmpfs
    volumes networks ports depends_on healthcheck profiles stop_grace_period"""
IGNORED = "restart logging pull_policy security_opt ulimits"
UNITS = {"k": 2**10, "m": 2**20, "g": 2**30}


def _parser():
    docker = ArgumentParser("docker", allow_abbrev=False)
    verbs = docker.add_subparsers(dest="verb")
    build = verbs.add_parser("build")
    for name in ("--file", "--tag", "context"):
        build.add_argument(name)
    verbs.add_parser("push").add_argument("tag")
    verbs.add_parser("volume").add_subparsers().add_parser("rm").add_argument("names", nargs="+")

    compose = verbs.add_parser("compose")
    compose.add_argument("--file")
    actions = compose.add_subparsers(dest="action")
    for name in ("build", "down"):
        actions.add_parser(name)
    up = actions.add_parser("up")
    up.add_argument("--detach", action="store_true", required=True)
    up.add_argument("--build", action="store_true")
    up.add_argument("--force-recreate", action="store_true")
    up.add_argument("--wait", action="store_true")
    up.add_argument("names", nargs="*")
    one_off = actions.add_parser("run")
    one_off.add_argument("--rm", action="store_true", required=True)
    one_off.add_argument("name")
    one_off.add_argument("command", nargs=REMAINDER)
    return docker


class Docker:
    def __init__(self, engine, host_uid):
        self._engine, self._host_uid = engine, host_uid
        self._project = None
        self._made_by_root, self._healthy = set(), set()
        self.pushed = {}

    def __call__(self, argv, cwd, stdio):
        asked = _parser().parse_args(argv)
        match asked.verb:
            case "build":
                self._engine.build(asked.tag, cwd / asked.context, cwd / asked.file)
            case "push":
                self.pushed[asked.tag] = self._engine.images[asked.tag]
            case "volume":
                for name in asked.names:
                    self._engine.remove_volume(name)
            case "compose":
                # The real one refuses an option that it doesn't have, even when asked for help.
                after = argv.index(asked.action) + 1
                output(run(find_tool("docker-compose"), *argv[1:after], "--help", *argv[after:]))
                self._project = compose_project(cwd, asked.file)
                return getattr(self, f"_{asked.action}")(asked, stdio)
        return 0

    @property
    def _services(self):
        return self._project["services"]

    def _build(self, *_):
        for service in self._services.values():
            if how := service.get("build"):
                context = Path(only(how, "context dockerfile")["context"])
                self._engine.build(service["image"], context, context / how["dockerfile"])

    def _up(self, asked, _):
        if asked.build:
            self._build()
        names = asked.names or [n for n, s in self._services.items() if "profiles" not in s]
        if asked.force_recreate:
            assert not asked.names
            self._down()
        self._engine.stop(list(filter(self._has_changed, names)), self._stop)
        for name in sorted(names, key=self._depth):
            self._start(name)
        if asked.wait:
            self.wait_healthy(names)

    def _has_changed(self, name):
        old = self._engine.containers.get(name)
        return old and (old.spec, old.node) != (self._spec_of(name), self._node(name))

    def _depth(self, name):
        return 1 + max(map(self._depth, self._services[name].get("depends_on", ())), default=0)

    def _start(self, name):
        if name not in self._engine.containers:
            self._start_dependencies(name)
            self._publish_names(name)
            self._engine.start(name, self._spec_of(name), self._node(name))
            self._publish_names()

    def _stop(self, container):
        grace = self._services[container.name].get("stop_grace_period", "10s")
        container.stop(int(grace.removesuffix("s")))

    def _start_dependencies(self, name):
        needed = self._services[name].get("depends_on", {})
        for other in needed:
            self._start(other)
        self.wait_healthy([n for n in needed if needed[n]["condition"] == "service_healthy"])

    def _down(self, *_):
        running = self._engine.containers
        self._engine.stop([name for name in running if self._depth(name) > 1], self._stop)
        self._engine.stop(list(running), self._stop)

    def _run(self, asked, stdio):
        self._start_dependencies(asked.name)
        self._publish_names(asked.name)
        spec = self._spec_of(asked.name, command=asked.command)
        return self._engine.run(asked.name, spec, self._node(asked.name), stdio)

    def is_healthy(self, name):
        if "healthcheck" not in self._services[name]:
            return True
        kind, *command = self._services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        return self._engine.containers[name].execute(command).returncode == 0

    def wait_healthy(self, names):
        for name in names:
            if (container := self._engine.containers[name]) not in self._healthy:
                self._engine.wait(partial(self.is_healthy, name), f"{name} to be healthy")
                self._healthy.add(container)

    def _spec_of(self, name, **changes):
        service = self._services[name] | changes
        image = self._engine.pull(only(service, FOLLOWED, IGNORED)["image"])
        uid, gid = ids_of(service.get("user", image.user))
        writes_anywhere = uid == 0 and "ALL" not in service.get("cap_drop", [])
        mounts = []
        for text in service.get("tmpfs", []):
            target, size, unit = re.fullmatch(r"(.+):size=(\d+)(\w),mode=1777", text).groups()
            mounts.append(Mount(target, True, max_bytes=int(size) * UNITS[unit]))
        for volume in service.get("volumes", []):
            source, owner = self._folder_of(volume, image)
            writable = not volume.get("read_only") and (writes_anywhere or uid == owner)
            mounts.append(Mount(volume["target"], writable, source))
        return Spec(
            image,
            (*(service["entrypoint"] or image.entrypoint), *(service["command"] or image.command)),
            service.get("environment", {}),
            uid,
            gid,
            service.get("read_only", False),
            service.get("working_dir", image.workdir),
            tuple(mounts),
        )

    def _folder_of(self, volume, image):
        """Where it is on this machine, and whose it would be."""
        if only(volume, "type source target read_only", "bind volume")["type"] == "volume":
            name = self._project["volumes"][volume["source"]]["name"]
            return self._engine.volume(name), image.owners.get(volume["target"], 0)
        source = Path(volume["source"])
        if not source.exists():
            source.mkdir()
            self._made_by_root.add(source)
        return source, 0 if source in self._made_by_root else self._host_uid

    def _networks(self, name):
        for key in self._services[name]["networks"]:
            stated = only(self._project["networks"][key], "name ipam internal enable_ipv6")
            yield self._engine.machine.network(
                stated["name"],
                [each["subnet"] for each in stated["ipam"].get("config", [])],
                ipv6=stated.get("enable_ipv6", False),
                internal=stated.get("internal", False),
            )

    def _node(self, name):
        return self._engine.machine.node(name, list(self._networks(name)))

    def _publish_names(self, *others):
        """A container can look up those that are running and share a network with it."""
        running = self._engine.containers
        for node in map(self._node, [*running, *others]):
            node.resolve(
                {
                    name: addresses
                    for name, container in running.items()
                    for bridge, addresses in container.node.addresses.items()
                    if bridge in node.addresses
                }
            )

    def published(self, port):
        """The addresses to which Docker forwards that port with the player's own address kept."""
        return [
            address
            for name, container in self._engine.containers.items()
            for each in self._services[name].get("ports", [])
            if each["published"] == str(port) and each["target"] == port
            for network in self._networks(name)
            if not network.internal
            for address in container.node.addresses[network.bridge]
        ]
