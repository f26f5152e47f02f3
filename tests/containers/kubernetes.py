"""A stand-in for a Kubernetes cluster: it keeps objects, runs their pods, and probes them."""

import subprocess
from dataclasses import dataclass

from tests.containers.container import Mount, Spec
from tests.containers.pods import container_of, data_of, port_of, spec_of
from tests.containers.programs import busybox

POD_SUBNET = "10.42.0.0/24"
PROBES = ("startupProbe", "livenessProbe", "readinessProbe")
PROBE_TIMEOUT_S = 30


@dataclass
class Pod:
    owner: tuple
    labels: dict
    spec: dict
    ready: bool = False


class Cluster:
    """It has room for one namespace. Every pod starts at once, as it would on a real one."""

    def __init__(self, engine, registry):
        self.engine, self._registry = engine, registry
        self.objects, self.pods = {}, {}

    def require_namespace(self, name):
        assert ("Namespace", name) in self.objects, f'namespaces "{name}" not found'

    def add(self, item):
        if item["kind"] != "Namespace":
            self.require_namespace(item["metadata"]["namespace"])
        self.objects[item["kind"], item["metadata"]["name"]] = item

    def _of_kind(self, *kinds):
        return [(key, item["spec"]) for key, item in self.objects.items() if key[0] in kinds]

    def _wanted_pods(self):
        for owner, workload in self._of_kind("Deployment", "StatefulSet"):
            template = workload["template"]
            for number in range(workload.get("replicas", 1)):
                name, spec = f"{owner[1]}-{number}", dict(template["spec"])
                for claim in workload.get("volumeClaimTemplates", []):
                    volume = claim["metadata"]["name"]
                    self.objects["PersistentVolumeClaim", f"{volume}-{name}"] = claim
                    source = {"persistentVolumeClaim": {"claimName": f"{volume}-{name}"}}
                    spec["volumes"] = [*spec.get("volumes", []), {"name": volume} | source]
                yield name, Pod(owner, template["metadata"]["labels"], spec)

    def reconcile(self):
        wanted = dict(self._wanted_pods())
        gone = [n for n in self.pods if n not in wanted or wanted[n].spec != self.pods[n].spec]
        self.engine.stop(gone, self._stop)
        for name in gone:
            del self.pods[name]
        new = {name: pod for name, pod in wanted.items() if name not in self.pods}
        self.pods |= new
        self._publish_names()
        for name, pod in new.items():
            self.engine.start(name, self._spec(name, pod.spec), self._node(name))

    def run_cron_job(self, name):
        pod = self.objects["CronJob", name]["spec"]["jobTemplate"]["spec"]["template"]["spec"]
        self._publish_names(name)
        return self.engine.run(name, self._spec(name, pod), self._node(name))

    def _spec(self, name, pod):
        tag = container_of(pod)["image"]
        assert tag in self._registry or "/" not in tag, f"{tag} was never pushed."
        return spec_of(name, pod, self.engine.pull(tag), self.objects, self.engine.volume)

    def _stop(self, container):
        pod = self.pods[container.name].spec
        if hook := container_of(pod).get("lifecycle"):
            done = container.execute(hook["preStop"]["exec"]["command"])
            assert done.returncode == 0, done.stderr
        container.stop(pod.get("terminationGracePeriodSeconds", 30))

    def _node(self, name):
        machine = self.engine.machine
        return machine.node(name, [machine.network("pods", [POD_SUBNET])])

    def _address(self, name):
        ((address,),) = self._node(name).addresses.values()
        return address

    def _endpoints(self, service):
        return {
            name: pod
            for name, pod in self.pods.items()
            if service["selector"].items() <= pod.labels.items()
            and (pod.ready or service.get("publishNotReadyAddresses"))
        }

    def _publish_names(self, *others):
        """A headless Service's name, and the names under it, exist only for its endpoints."""
        names = {}
        for (_, service), spec in self._of_kind("Service"):
            for name, pod in self._endpoints(spec).items() if "clusterIP" in spec else ():
                names.setdefault(service, []).append(self._address(name))
                if self.objects[pod.owner]["spec"].get("serviceName") == service:
                    names[f"{name}.{service}"] = [self._address(name)]
        for name in (*self.pods, *others):
            self._node(name).resolve(names)

    def _passes(self, name, probe):
        if "exec" in probe:
            return self.engine.containers[name].execute(probe["exec"]["command"]).returncode == 0
        port = port_of(self.pods[name].spec, probe["httpGet"]["port"])
        url = f"http://{self._address(name)}:{port}{probe['httpGet']['path']}"
        get = [busybox(), "wget", "-qO-", "-T", str(PROBE_TIMEOUT_S), url]
        done = subprocess.run([*self.engine.machine.enter, *get], env={}, capture_output=True)
        return done.returncode == 0

    def is_healthy(self, name):
        container = container_of(self.pods[name].spec)
        return all(self._passes(name, container[kind]) for kind in PROBES if kind in container)

    def wait_ready(self, owner):
        def all_ready():
            for name, pod in self.pods.items():
                pod.ready = pod.ready or self.is_healthy(name)
            self._publish_names()
            return all(pod.ready for pod in self.pods.values() if pod.owner == owner)

        assert owner in self.objects, f"{owner} not found"
        self.engine.wait(all_ready, f"the pods of {owner}")

    def start_ingress_controller(self, class_name):
        """Caddy plays the part, with the Ingress's rules and certificate. Returns its address."""
        ((_, ingress),) = self._of_kind("Ingress")
        assert ingress.get("ingressClassName") == class_name, "No controller takes the Ingress."
        (rule,), (tls,) = ingress["rules"], ingress["tls"]
        assert tls["hosts"] == [rule["host"]]
        folder = self.engine.volume("ingress-controller")
        for file, text in data_of(self.objects["Secret", tls["secretName"]]).items():
            (folder / file).write_text(text)
        lines = ["{", "auto_https off", "ocsp_stapling off", "}", f"https://{rule['host']} {{"]
        lines.append("tls /etc/caddy/tls.crt /etc/caddy/tls.key")
        for path in rule["http"]["paths"]:
            backend = path["backend"]["service"]
            service = self.objects["Service", backend["name"]]["spec"]
            (port,) = (p for p in service["ports"] if p["name"] == backend["port"]["name"])
            targets = [
                f"{self._address(name)}:{port_of(pod.spec, port['targetPort'])}"
                for name, pod in self._endpoints(service).items()
            ]
            # As Traefik may, it drops a rule whose Service has no pods.
            lines += [f"reverse_proxy {path['path']}* {' '.join(targets)}"] if targets else []
        (folder / "Caddyfile").write_text("\n".join([*lines, "}\n"]))
        image, name = self.engine.pull("caddy:2-alpine"), "ingress-controller"
        spec = Spec(
            image, image.command, {}, 0, 0, False, "/", (Mount("/etc/caddy", False, folder),)
        )
        if name not in self.engine.containers:
            self.engine.start(name, spec, self._node(name))
        return self._address(name)
