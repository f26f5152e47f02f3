"""Private networks, so that containers keep their own names and ports. No route leads out."""

import ipaddress
import itertools
import os
import subprocess
from dataclasses import dataclass, field
from shutil import which

from tests.containers.programs import busybox

HOSTS_FILE_BYTES = 4096
# As Docker sets them, except that a new IPv6 address needn't be checked for duplicates first.
KERNEL_SETTINGS = """
echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start
echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad
ip link set lo up
"""


class Namespace:
    """A network namespace, which lasts until it is closed or this process ends."""

    def __init__(self, *make):
        self._holder = subprocess.Popen(
            [*make, "sh", "-c", "echo made; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout.readline(), "These tests need unprivileged user namespaces."
        self.pid = self._holder.pid
        self.enter = [which("nsenter"), f"--target={self.pid}", "--user", "--net"]
        self.enter.append("--preserve-credentials")
        self.configure(KERNEL_SETTINGS)

    def configure(self, script):
        script = f'ip() {{ "$0" ip "$@"; }}\n{script}'
        subprocess.run([*self.enter, "sh", "-euc", script, busybox()], check=True)

    def close(self):
        self._holder.communicate()


@dataclass
class Network:
    bridge: str
    subnets: list
    # Nothing is routed to or from an internal network.
    internal: bool
    # The machine has the first address.
    numbers: itertools.count = field(default_factory=lambda: itertools.count(2))


class Node(Namespace):
    """One container's or player's place on some networks, with an /etc/hosts of its own."""

    def __init__(self, machine, name, networks):
        super().__init__(*machine.enter, "unshare", "--net")
        self.hosts_file = machine.folder / f"{name}.hosts"
        self.hosts_file.touch()
        self.resolve({})
        self.addresses = {}
        for network in networks:
            number = next(network.numbers)
            self.addresses[network.bridge] = [subnet[number] for subnet in network.subnets]
            outer, inner = f"{network.bridge}-{number}", f"to-{network.bridge}"
            # BusyBox can't name the far end of a pair, so the kernel calls it veth0.
            steps = [f"ip link add name {outer} type veth", f"ip link set veth0 name {inner}"]
            steps += [f"ip link set {outer} netns {machine.pid}", f"ip link set {inner} up"]
            for subnet in network.subnets:
                steps.append(f"ip addr add {subnet[number]}/{subnet.prefixlen} dev {inner}")
                if not network.internal:
                    steps.append(f"ip -{subnet.version} route add default via {subnet[1]}")
            self.configure("\n".join(steps))
            machine.configure(f"ip link set {outer} master {network.bridge} up")

    def resolve(self, names):
        """Written over the old text at one go, since a container may be reading it."""
        known = {"localhost": ["127.0.0.1"]} | names
        text = "".join(f"{address} {name}\n" for name in known for address in known[name])
        with self.hosts_file.open("r+b", buffering=0) as file:
            os.write(file.fileno(), text.encode().ljust(HOSTS_FILE_BYTES, b"\n"))


class Machine(Namespace):
    """Holds a bridge for each network, and routes between them."""

    def __init__(self, folder):
        super().__init__("unshare", "--map-root-user", "--net")
        self.folder = folder
        self._networks, self._nodes = {}, {}
        self.configure(
            "echo 1 > /proc/sys/net/ipv4/ip_forward\n"
            "echo 1 > /proc/sys/net/ipv6/conf/all/forwarding"
        )

    def network(self, name, subnets=(), *, ipv6=False, internal=False):
        """Made when it is first asked for. It gets a free subnet of each family that it lacks."""
        key = name, ipv6, internal
        if key not in self._networks:
            number = len(self._networks) + 1
            chosen = {4: ipaddress.ip_network(f"10.{number}.0.0/24")}
            chosen[6] = ipaddress.ip_network(f"fd00:{number}::/64")
            chosen |= {subnet.version: subnet for subnet in map(ipaddress.ip_network, subnets)}
            made = Network(f"net{number}", [chosen[4], chosen[6]][: 1 + ipv6], internal)
            steps = [f"ip link add name {made.bridge} type bridge"]
            steps += [f"ip addr add {s[1]}/{s.prefixlen} dev {made.bridge}" for s in made.subnets]
            self.configure("\n".join([*steps, f"ip link set {made.bridge} up"]))
            self._networks[key] = made
        return self._networks[key]

    def node(self, name, networks):
        """A name keeps its addresses when its container is replaced."""
        key = name, *(network.bridge for network in networks)
        if key not in self._nodes:
            self._nodes[key] = Node(self, "-".join(key), networks)
        return self._nodes[key]

    def close(self):
        for node in self._nodes.values():
            node.close()
        super().close()
