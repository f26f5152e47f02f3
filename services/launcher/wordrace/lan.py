"""What `serve --lan` needs: this machine's address on the local network, and a QR code of it.

The address is read from the kernel's tables. Nothing is sent to find it, so it is found just as
well on a Wi-Fi that has no internet.
"""

import io
import itertools
import math
import os
import re
import socket
import sys
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
import segno

from wordrace.errors import LaunchError

ROUTES = Path("/proc/net/route")
# Interfaces that look like Ethernet, but lead only to this machine's containers and guests.
INTERNAL = re.compile(
    r"docker|br-[0-9a-f]{12}$|podman|cni|flannel|veth|virbr|lx[cd]br|incusbr|mpqemubr|vboxnet|vmnet"
)
# VPNs that look like Ethernet. The others are known by having no broadcast.
ETHERNET_VPN = re.compile(r"tap|zt|ham\d|vpn")
# Of a terminal's 256 colours. A theme changes only the first 16.
LIGHT, DARK = 231, 16
UPPER_HALF = "\N{UPPER HALF BLOCK}"
BLOCKS = "\N{UPPER HALF BLOCK}\N{LOWER HALF BLOCK}\N{FULL BLOCK}"
RESET = "\x1b[0m"


class Candidate(NamedTuple):
    """An address of this machine. The order of the fields makes the best one sort first."""

    internal: bool
    tunnel: bool
    self_assigned: bool
    default_route_metric: float
    public: bool
    interface: str
    address: str


def lan_address() -> str:
    """The IPv4 address that a phone on the same network would use."""
    if found := _candidates():
        return found[0].address
    raise LaunchError(
        "This machine has no IPv4 address on any network, so no other device could reach it. "
        "Connect it to the Wi-Fi, or leave out --lan."
    )


def invitation(url: str) -> str:
    """The text that invites players to `url`, made to suit standard output."""
    encoding = sys.stdout.encoding or "ascii"
    parts = [
        f"On a phone or a computer on the same network, open {url}",
        _picture(segno.make_qr(url), encoding),
        "\n".join(_advice(url)),
    ]
    text = "\n\n".join(filter(None, parts))
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _candidates() -> list[Candidate]:
    states, metrics = psutil.net_if_stats(), _default_route_metrics()
    found = []
    for label, addresses in psutil.net_if_addrs().items():
        name = label.partition(":")[0]  # A second address can have a label such as eth0:1.
        state = states.get(name)
        if state is None or not state.isup or "loopback" in state.flags:
            continue
        found += [
            Candidate(
                internal=bool(INTERNAL.match(name)) and name not in metrics,
                tunnel="broadcast" not in state.flags or bool(ETHERNET_VPN.match(name)),
                self_assigned=IPv4Address(entry.address).is_link_local,
                default_route_metric=metrics.get(name, math.inf),
                public=IPv4Address(entry.address).is_global,
                interface=label,
                address=entry.address,
            )
            for entry in addresses
            if entry.family == socket.AF_INET
        ]
    # An interface's own addresses stay in the kernel's order, which has the main one first.
    return sorted(found, key=lambda candidate: candidate[:-1])


def _default_route_metrics() -> dict[str, float]:
    """Each interface that has a default route, with its metric. Only Linux has this table."""
    metrics: dict[str, float] = {}
    for line in ROUTES.read_text().splitlines()[1:] if ROUTES.exists() else []:
        name, _, _, _, _, _, metric, mask, *_ = line.split()
        if int(mask, 16) == 0:
            metrics[name] = min(int(metric), metrics.get(name, math.inf))
    return metrics


def _advice(url: str) -> list[str]:
    parts, found = urlsplit(url), _candidates()
    chosen = next((each for each in found if each.address == parts.hostname), None)
    others = [each for each in found if each is not chosen and not each.internal]
    lines = []
    if chosen and (chosen.internal or chosen.tunnel):
        lines.append(
            f"That address is on {chosen.interface}, which looks like a VPN or a network for "
            "containers, so phones on the Wi-Fi may not reach it."
        )
    port = f"port {parts.port}" if chosen and parts.port else "Wordrace's port"
    lines.append(f"If it doesn't load, allow {port} through this machine's firewall.")
    if others:
        listed = ", ".join(f"{each.address} ({each.interface})" for each in others)
        lines.append(f"This machine is also at {listed}.")
    if others and chosen:
        example = url.replace(chosen.address, others[0].address, 1)
        lines.append(f"To invite players there, start again with WORDRACE_PUBLIC_URL={example}")
    return lines


def _picture(code: segno.QRCode, encoding: str) -> str:
    """Nothing, if the output has neither colours nor block characters to draw it with."""
    has_blocks = BLOCKS.encode(encoding, "ignore").decode(encoding) == BLOCKS
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        # segno's own drawing uses the theme's colours, and so is a negative on a light terminal.
        rows = [[DARK if dark else LIGHT for dark in row] for row in code.matrix_iter()]
        lines = _in_half_blocks(rows) if has_blocks else _in_spaces(rows)
        return "\n".join(line + RESET for line in lines)
    if not has_blocks:
        return ""
    drawing = io.StringIO()
    code.terminal(drawing, compact=True)
    return drawing.getvalue().rstrip("\n")


def _in_half_blocks(rows: list[list[int]]) -> list[str]:
    pairs = itertools.zip_longest(rows[::2], rows[1::2], fillvalue=rows[-1])
    return [
        "".join(f"\x1b[38;5;{a};48;5;{b}m{UPPER_HALF}" for a, b in zip(upper, lower, strict=True))
        for upper, lower in pairs
    ]


def _in_spaces(rows: list[list[int]]) -> list[str]:
    return ["".join(f"\x1b[48;5;{colour}m  " for colour in row) for row in rows]
