"""A stand-in for as much of `kubectl` as the manual uses. The real one only reads files."""

from argparse import ArgumentParser
from base64 import b64encode

from tests.containers.files import kubernetes_objects, output, run
from tests.support.programs import find_tool

KINDS = {kind.lower(): kind for kind in ("CronJob", "Deployment", "StatefulSet")}
KINDS["pvc"] = "PersistentVolumeClaim"
OPTIONS = "namespace kustomize selector cert key replicas cascade"


def _parse(argv):
    parser = ArgumentParser("kubectl", allow_abbrev=False)
    for name in OPTIONS.split():
        parser.add_argument(f"--{name}")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("words", nargs="+")
    return parser.parse_intermixed_args(argv)


def _key(text):
    kind, name = text.split("/")
    return KINDS[kind], name


class Kubectl:
    def __init__(self, cluster):
        self._cluster = cluster

    def __call__(self, argv, cwd, stdio):
        cut = argv.index("--") if "--" in argv else len(argv)
        # The real one refuses an option that it doesn't have, even when asked for help.
        output(run(find_tool("kubectl"), *argv[:cut], "--help"))
        asked, cluster = _parse(argv[:cut]), self._cluster
        if asked.words != ["apply"]:
            cluster.require_namespace(asked.namespace)
        match asked.words:
            case ["apply"]:
                self._apply(cwd / asked.kustomize, asked.selector)
            case ["create", "secret", "tls", name]:
                files = {"tls.crt": cwd / asked.cert, "tls.key": cwd / asked.key}
                data = {key: b64encode(path.read_bytes()) for key, path in files.items()}
                metadata = {"name": name, "namespace": asked.namespace}
                cluster.add({"kind": "Secret", "metadata": metadata, "data": data})
            case ["rollout", "status", workload]:
                cluster.wait_ready(_key(workload))
            case ["scale", workload]:
                cluster.objects[_key(workload)]["spec"]["replicas"] = int(asked.replicas)
            case ["delete", "pvc", *names]:
                for name in names:
                    cluster.engine.remove_volume(name)
                    del cluster.objects[KINDS["pvc"], name]
            case ["delete", kinds] if asked.all and asked.cascade == "foreground":
                doomed = [KINDS[kind] for kind in kinds.split(",")]
                cluster.objects = {k: v for k, v in cluster.objects.items() if k[0] not in doomed}
            case ["exec", pod]:
                streams = {"stdout": stdio[1], "stderr": stdio[2]}
                return self._container(pod).execute(argv[cut + 1 :], **streams).returncode
            case ["cp", source, target]:
                self._copy(source, target, cwd)
            case _:
                raise NotImplementedError(f"kubectl {argv}")
        cluster.reconcile()
        return 0

    def _apply(self, folder, selector):
        label, value = selector.split("!=") if selector else (None, "")
        for item in kubernetes_objects(folder).values():
            if item["metadata"].get("labels", {}).get(label) != value:
                self._cluster.add(item)

    def _container(self, pod):
        assert self._cluster.pods[pod].ready, f"Nothing has waited for {pod} to start."
        return self._cluster.engine.containers[pod]

    def _copy(self, source, target, cwd):
        """One file, read or written by the pod's own user."""
        if ":" in source:
            pod, path = source.split(":")
            with (cwd / target).open("wb") as file:
                done = self._container(pod).execute(["cat", path], stdout=file)
        else:
            pod, path = target.split(":")
            with (cwd / source).open("rb") as file:
                write = ["sh", "-c", 'cat > "$0"', path]
                done = self._container(pod).execute(write, stdin=file)
        assert done.returncode == 0, f"kubectl cp {source} {target} failed."
