"""Turns a pod's description into a container's `Spec`, by the kubelet's rules."""

import re
from base64 import b64decode

from tests.containers.container import Mount, Spec, ids_of, only

UNITS = {"Mi": 2**20, "Gi": 2**30}
POD_KEYS = (
    "containers volumes securityContext terminationGracePeriodSeconds",
    "automountServiceAccountToken enableServiceLinks topologySpreadConstraints restartPolicy",
)
CONTAINER_KEYS = (
    """name image command args env envFrom workingDir volumeMounts securityContext ports lifecycle
    startupProbe livenessProbe readinessProbe""",
    "resources",
)
SECURITY_KEYS = (
    "runAsNonRoot runAsUser runAsGroup fsGroup readOnlyRootFilesystem capabilities",
    "allowPrivilegeEscalation seccompProfile fsGroupChangePolicy",
)


def bytes_in(quantity):
    return int(quantity[:-2]) * UNITS[quantity[-2:]]


def container_of(pod):
    (container,) = only(pod, *POD_KEYS)["containers"]
    return only(container, *CONTAINER_KEYS)


def port_of(pod, port):
    """A port may be given by its name."""
    named = {each["name"]: each["containerPort"] for each in container_of(pod).get("ports", [])}
    return port if isinstance(port, int) else named[port]


def data_of(item):
    secret = item["kind"] == "Secret"
    return {key: b64decode(text).decode() if secret else text for key, text in item["data"].items()}


def environment(name, pod, objects):
    container, env = container_of(pod), {}
    for source in container.get("envFrom", []):
        env |= data_of(objects["ConfigMap", only(source, "configMapRef")["configMapRef"]["name"]])
    for entry in container.get("env", []):
        match entry:
            case {"value": value}:
                env[entry["name"]] = re.sub(r"\$\((\w+)\)", lambda m: env.get(m[1], m[0]), value)
            case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                env[entry["name"]] = name
            case {"valueFrom": {"secretKeyRef": wanted}}:
                secret = data_of(objects["Secret", wanted["name"]])
                if wanted["key"] in secret or not wanted.get("optional"):
                    env[entry["name"]] = secret[wanted["key"]]
            case _:
                raise NotImplementedError(entry)
    return env


def spec_of(name, pod, image, objects, folder_named):
    container = container_of(pod)
    security = pod.get("securityContext", {}) | container.get("securityContext", {})
    only(security, *SECURITY_KEYS)
    uid, gid = (security["runAsUser"], 0) if "runAsUser" in security else ids_of(image.user)
    assert uid or not security.get("runAsNonRoot"), f"{name} would run as root."

    def mount(target, volume):
        match volume:
            case {"emptyDir": empty}:
                limit = empty.get("sizeLimit")
                return Mount(target, True, max_bytes=limit and bytes_in(limit))
            case {"persistentVolumeClaim": {"claimName": claim}}:
                assert ("PersistentVolumeClaim", claim) in objects, f"{name} has no {claim}."
                # A new disk is root's, until an fsGroup opens it to the pod.
                return Mount(target, uid == 0 or "fsGroup" in security, folder_named(claim))
            case {"configMap": {"name": source}}:
                for file, text in data_of(objects["ConfigMap", source]).items():
                    (folder_named(f"{source}.{name}") / file).write_text(text)
                return Mount(target, False, folder_named(f"{source}.{name}"))
        raise NotImplementedError(volume)

    volumes = {volume["name"]: volume for volume in pod.get("volumes", [])}
    wanted = [only(each, "name mountPath") for each in container.get("volumeMounts", [])]
    arguments = container.get("args", () if "command" in container else image.command)
    return Spec(
        image,
        (*container.get("command", image.entrypoint), *arguments),
        environment(name, pod, objects),
        uid,
        security.get("runAsGroup", gid),
        security.get("readOnlyRootFilesystem", False),
        container.get("workingDir", image.workdir),
        tuple(mount(each["mountPath"], volumes[each["name"]]) for each in wanted),
    )
