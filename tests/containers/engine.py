"""What the stand-ins for Docker and Kubernetes both keep: images, volumes and containers."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from tests.containers.bases import base_image
from tests.containers.container import COMMAND_TIMEOUT_S, Container
from tests.containers.network import Machine

POLL_S = 0.5
LOG_TAIL_CHARS = 3000


class Engine:
    def __init__(self, folder, builder):
        self.folder, self._builder = folder, builder
        for name in ("hosts", "logs", "volumes"):
            (folder / name).mkdir()
        self.machine = Machine(folder / "hosts")
        self.images = {}
        # Those that are meant to keep running. Nothing restarts one: its exit fails the test.
        self.containers = {}

    def build(self, tag, context, dockerfile):
        self.images[tag] = self._builder.build(context, dockerfile)

    def pull(self, name):
        if name not in self.images:
            self.images[name] = base_image(name, self.folder / "images" / name.replace(":", "-"))
        return self.images[name]

    def volume(self, name):
        path = self.folder / "volumes" / name
        path.mkdir(exist_ok=True)
        return path

    def remove_volume(self, name):
        path = self.folder / "volumes" / name
        users = [
            c.name for c in self.containers.values() for m in c.spec.mounts if m.source == path
        ]
        assert not users, f"The volume {name} is in use by {users}."
        shutil.rmtree(path)

    def _container(self, name, spec, node, stdio=None):
        return Container(name, spec, node, self.folder / "logs" / name, stdio)

    def start(self, name, spec, node):
        self.containers[name] = self._container(name, spec, node)

    def run(self, name, spec, node, stdio=None):
        """Runs a container to its end, and returns its exit status."""
        container = self._container(name, spec, node, stdio)
        try:
            return container.process.wait(COMMAND_TIMEOUT_S)
        finally:
            container.stop(0)

    def stop(self, names, stop_one):
        with ThreadPoolExecutor(len(names) or 1) as pool:
            list(pool.map(stop_one, [self.containers.pop(name) for name in names]))

    def wait(self, condition, what):
        deadline = time.monotonic() + COMMAND_TIMEOUT_S
        while True:
            for container in self.containers.values():
                assert container.running, f"{container.name} exited:\n{container.log}"
            if value := condition():
                return value
            assert time.monotonic() < deadline, f"Gave up waiting for {what}."
            time.sleep(POLL_S)

    def close(self):
        self.stop(list(self.containers), lambda container: container.stop(0))
        self.machine.close()
        for log in sorted((self.folder / "logs").iterdir()):
            print(f"--- {log.name}\n{log.read_text(errors='replace')[-LOG_TAIL_CHARS:]}")
