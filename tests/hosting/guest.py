"""A fresh Debian, booted with its own systemd in namespaces. Making one needs root.

Its users are mapped to ids that have no rights here, so it can change nothing outside its folder.
"""

import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from tests.support.stack import wait_until
from wordrace.local.fetch import from_debian

FIRST_ID, IDS = 1_000_000, 65536
TIMEOUT_S = 1200
STOP_S = 200
# What a provider's smallest image has.
BASE = "systemd,systemd-sysv,dbus,sudo,ca-certificates,curl,openssl"
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "LANG": "C.UTF-8", "HOME": "/root"}
OWN_NAMESPACES = ("--mount", "--pid", "--uts", "--ipc", "--cgroup")
BOOT = """
mount --bind "$1" "$1"
cd "$1"
mount -t proc proc proc
mount -t sysfs -o ro sysfs sys 2>/dev/null || mount --rbind /sys sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 dev dev
for device in null zero full random urandom tty; do
    touch dev/$device
    mount --bind /dev/$device dev/$device
done
mkdir dev/pts
mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts dev/pts
ln -s pts/ptmx dev/ptmx
pivot_root . mnt
umount --lazy mnt
container=namespaces exec /lib/systemd/systemd
"""


def bootstrap(suite, root):
    unpacked = from_debian("debootstrap", "debootstrap")
    command = [unpacked / "usr/sbin/debootstrap", "--variant=minbase", f"--include={BASE}"]
    subprocess.run(
        ["unshare", "--mount", "--pid", "--fork", *command, suite, root],
        env=os.environ | {"DEBOOTSTRAP_DIR": str(unpacked / "usr/share/debootstrap")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    # So that it can fetch packages wherever this machine can.
    authorities = "usr/local/share/ca-certificates"
    shutil.copytree(Path("/", authorities), root / authorities, dirs_exist_ok=True)
    subprocess.run(["chroot", root, "update-ca-certificates"], check=True, capture_output=True)
    (root / "etc/pip.conf").write_text("[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n")
    hand_over(root)


def hand_over(folder):
    for path in (folder, *folder.rglob("*")):
        found = path.lstat()
        os.lchown(path, FIRST_ID + found.st_uid, FIRST_ID + found.st_gid)
        if not path.is_symlink():
            path.chmod(found.st_mode)  # A change of owner clears the setuid bit.


class Guest:
    def __init__(self, pid, offline):
        self._enter = ("nsenter", f"--target={pid}", "--user", *OWN_NAMESPACES)
        self._offline = offline

    def attempt(self, script, *, online=False):
        """`online` lends the script this machine's network, but not the services that it starts."""
        network = ["--net"] if self._offline and not online else []
        return subprocess.run(
            [*self._enter, *network, "sh", "-euc", script],
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT_S,
        )

    def run(self, script, *, online=False):
        done = self.attempt(script, online=online)
        assert done.returncode == 0, f"{script}\n{done.stdout[-3000:]}"
        return done.stdout


@contextmanager
def booted(root, *, offline):
    """An `offline` one has only a loopback of its own. Any other shares this machine's network."""
    with ExitStack() as held:
        users, group = held.enter_context(_user_namespace()), held.enter_context(_cgroup())
        command = ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', group]
        command += ["nsenter", f"--target={users}", "--user", "unshare", *OWN_NAMESPACES]
        command += ["--net"] * offline + ["--kill-child", "sh", "-euc", BOOT, "boot", root]
        parent = subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL)
        held.callback(parent.wait)
        held.callback(parent.kill)
        init = wait_until(lambda: _systemd_under(parent))
        guest = Guest(init.pid, offline)
        ask = "systemctl is-active multi-user.target"
        wait_until(lambda: guest.attempt(ask).returncode == 0, TIMEOUT_S)
        yield guest
        init.send_signal(signal.SIGRTMIN + 4)  # This is how systemd is asked to power off.
        parent.wait(STOP_S)


def _systemd_under(parent):
    assert parent.poll() is None, "the guest didn't boot"
    children = psutil.Process(parent.pid).children()
    return next((child for child in children if child.name() == "systemd"), None)


@contextmanager
def _user_namespace():
    command = ["unshare", "--user", "sh", "-c", "echo made && exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        for ids in ("uid_map", "gid_map"):
            Path(f"/proc/{holder.pid}/{ids}").write_text(f"0 {FIRST_ID} {IDS}")
        yield holder.pid


@contextmanager
def _cgroup():
    """One for the guest's systemd to manage, below our own so that our limits hold for it too."""
    mounts = psutil.disk_partitions(all=True)
    top = next(mount.mountpoint for mount in mounts if mount.fstype == "cgroup2")
    ours = Path("/proc/self/cgroup").read_text().partition("0::/")[2].strip()
    group = Path(top, ours, f"wordrace-guest-{os.getpid()}")
    group.mkdir()
    try:
        for name in (".", "cgroup.procs", "cgroup.subtree_control", "cgroup.threads"):
            os.chown(group / name, FIRST_ID, FIRST_ID)
        yield group
    finally:
        wait_until(lambda: "populated 0" in (group / "cgroup.events").read_text())
        for folder, _, _ in os.walk(group, topdown=False):
            os.rmdir(folder)
