"""The few JetStream calls that we use. Each raises `NoReply` if the outcome is unknown.

They are plain requests on our `Bus`, and not calls to nats-py's JetStream API, for three reasons:

- That API belongs to one client. `Bus` replaces its client when nats-py closes for good, bounds
  the calls in flight, and fails them as soon as a reconnect has lost their replies.
- It turns each reply into dataclasses through the standard `json` module, and an append is on the
  path of every move.
- We need what it doesn't offer. A read must come from a leader that is known to be in touch with
  its peers, and a follower must have no cursor but its caller's own.
"""

from time import monotonic
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ..contracts.errors import Conflict, NoReply
from ..runtime.callbacks import Done, called_back
from .append_gate import AppendGate, family_of, log_full
from .bus import Bus, Message, Silence

T = TypeVar("T")

# JetStream's `err_code` values.
_CONFLICTS = {10071, 10158, 10164}
_NO_MESSAGE = 10037
_NO_STREAM = 10059
_NOT_STORED = 10077
_OUT_OF_ROOM = {10002, 10023, 10028, 10047}
_NO_SPACE = ("no space", "quota exceeded")

_APPEND_TIMEOUT_S = 2.0
_FREEZES_SINCE = (2, 14, 0)
_NEVER_A_SEQUENCE = 2**63

# Replicas answer a heartbeat every second, and call an election after 4 s or more without one.
_LEASE_S = 3.0


class StreamError(NoReply):
    """JetStream said no. That mostly passes, as it does while a leader is being chosen."""

    def __init__(self, code: int, description: str) -> None:
        super().__init__(f"{description} ({code})")
        self.code = code
        self.description = description


class Stored(NamedTuple):
    sequence: int
    subject: str
    data: bytes


class StreamState(Struct):
    messages: int
    first_seq: int
    last_seq: int
    bytes: int


class _Replica(Struct):
    # Nanoseconds since it was last heard, or 0 if it never was.
    active: int = 0


class _Cluster(Struct):
    # A single server has none.
    name: str = ""
    leader: str = ""
    replicas: list[_Replica] = []


class StreamInfo(Struct):
    config: dict[str, Any]
    created: str
    state: StreamState
    cluster: _Cluster | None = None

    @property
    def lease_s(self) -> float:
        """For how long the node that answered is sure to lead, if above 0.

        One that is cut off from its peers still describes its streams, and answers reads.
        """
        if self.cluster is None:
            return _LEASE_S
        peers = self.cluster.replicas
        silences_ns = sorted([0, *(peer.active for peer in peers if peer.active > 0)])
        majority = (len(peers) + 1) // 2 + 1
        if not self.cluster.leader or len(silences_ns) < majority:
            return 0
        return _LEASE_S - silences_ns[majority - 1] / 1e9

    @property
    def has_quorum(self) -> bool:
        return self.lease_s > 0


class _Failure(Struct):
    err_code: int = 0
    description: str = ""


class _Answer(Struct):
    error: _Failure | None = None
    seq: int = 0


class _Got(Struct):
    class Body(Struct):
        subject: str
        seq: int
        data: bytes = b""

    message: Body


_decode_answer = msgspec.json.Decoder(_Answer).decode


async def api(bus: Bus, path: str, body: object, kind: type[T], timeout_s: float = 2.0) -> T:
    request = b"" if body is None else msgspec.json.encode(body)
    data = await bus.request(f"$JS.API.{path}", request, timeout_s)
    if error := _decode_answer(data).error:
        raise StreamError(error.err_code, error.description)
    return msgspec.json.decode(data, type=kind)


async def info(bus: Bus, stream: str) -> StreamInfo | None:
    try:
        return await api(bus, f"STREAM.INFO.{stream}", None, StreamInfo)
    except StreamError as error:
        if error.code == _NO_STREAM:
            return None
        raise


class LeaderLease:
    """Check it before a read. A leader that was replaced unawares would deny what came since."""

    def __init__(self, bus: Bus, stream: str) -> None:
        self._bus = bus
        self._stream = stream
        self._until_s = 0.0

    async def check(self) -> None:
        asked_at_s = monotonic()
        if asked_at_s >= self._until_s:
            found = await info(self._bus, self._stream)
            self._until_s = asked_at_s + (found.lease_s if found else 0)
            if monotonic() >= self._until_s:
                raise NoReply(f"{self._stream} has no leader that is in touch with its peers.")


async def create(
    bus: Bus,
    stream: str,
    subject: str,
    replicas: int,
    max_bytes: int = 0,
    metadata: dict[str, str] | None = None,
    compression: str = "none",
) -> StreamInfo:
    """Make the stream unless it is there. A full stream refuses messages and never drops one."""
    config = {
        "name": stream,
        "subjects": [subject],
        "storage": "file",
        "discard": "new",
        "num_replicas": replicas,
        "max_bytes": max_bytes or -1,
        "metadata": metadata or {},
        "compression": compression,
    }
    return await info(bus, stream) or await api(
        bus, f"STREAM.CREATE.{stream}", config, StreamInfo, timeout_s=10
    )


async def update(bus: Bus, found: StreamInfo, **changes: object) -> None:
    await api(bus, f"STREAM.UPDATE.{found.config['name']}", found.config | changes, dict)


def store(bus: Bus, subject: str, data: bytes, after: int | None, done: Done[int]) -> None:
    """Store a message, and pass its sequence to `done` some time after this returns.

    `after` is the stream sequence that the subject's last message must have, or 0 for none.
    """
    bus.append_gate.check(subject)
    _send(bus, subject, data, after, done)


async def append(bus: Bus, subject: str, data: bytes, after: int | None) -> int:
    return await called_back(lambda done: store(bus, subject, data, after, done))


async def append_past_gate(bus: Bus, subject: str, data: bytes, after: int | None) -> int:
    return await called_back(lambda done: _send(bus, subject, data, after, done))


def _send(bus: Bus, subject: str, data: bytes, after: int | None, done: Done[int]) -> None:
    def answered(heard: Message | Silence) -> None:
        if isinstance(heard, Silence):
            bus.append_gate.failed.set()
            done(NoReply(subject))
            return
        try:
            answer = _decode_answer(heard.data)
        except msgspec.DecodeError as error:
            done(error)
        else:
            failure = answer.error
            done(_not_stored(bus.append_gate, subject, data, failure) if failure else answer.seq)

    guard = None if after is None else {"Nats-Expected-Last-Subject-Sequence": str(after)}
    bus.call(subject, data, answered, _APPEND_TIMEOUT_S, guard)


def _not_stored(gate: AppendGate, subject: str, data: bytes, error: _Failure) -> Exception:
    if error.err_code in _CONFLICTS:
        return Conflict(subject)
    if error.err_code in _OUT_OF_ROOM or any(sign in error.description for sign in _NO_SPACE):
        gate.out_of_room = error.description
    elif error.err_code == _NOT_STORED and "maximum" in error.description:
        gate.over_limit_bytes[family_of(subject)] = len(data)
    else:
        return StreamError(error.err_code, error.description)
    gate.failed.set()
    return log_full()


async def is_frozen(bus: Bus, found: StreamInfo) -> bool:
    """Whether a single server has stopped writing to the stream, which its info doesn't show.

    A frozen stream answers any request to delete with the error that froze it, which names one of
    its files. So we ask it to delete a message that can't exist. A cluster would replicate that.
    """
    if bus.server_version < _FREEZES_SINCE or (found.cluster and found.cluster.name):
        return False
    stream = found.config["name"]
    try:
        await delete(bus, stream, _NEVER_A_SEQUENCE)
    except StreamError as error:
        return f"/{stream}/" in error.description
    return False


async def _get(bus: Bus, stream: str, which: dict[str, Any]) -> Stored | None:
    # Not a direct get: that may be answered by a replica which is behind.
    try:
        got = (await api(bus, f"STREAM.MSG.GET.{stream}", which, _Got)).message
    except StreamError as error:
        if error.code == _NO_MESSAGE:
            return None
        raise
    return Stored(got.seq, got.subject, got.data)


async def last(bus: Bus, stream: str, subject: str) -> Stored | None:
    return await _get(bus, stream, {"last_by_subj": subject})


async def next_after(bus: Bus, stream: str, subject: str, after: int) -> Stored | None:
    return await _get(bus, stream, {"seq": after + 1, "next_by_subj": subject})


async def at(bus: Bus, stream: str, sequence: int) -> Stored | None:
    return await _get(bus, stream, {"seq": sequence})


async def delete(bus: Bus, stream: str, sequence: int) -> None:
    await api(bus, f"STREAM.MSG.DELETE.{stream}", {"seq": sequence, "no_erase": True}, dict)
