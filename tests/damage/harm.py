"""Damages the block files of a stopped nats-server, as a failing disk does.

`root` is a data folder, or the folder of a Stack. A record in an uncompressed block is its length
(4 bytes), its sequence (8), its time (8), its subject's length (2), the subject, the headers and
the body, and a checksum (8).
"""

import struct
from pathlib import Path
from typing import NamedTuple

HEAD = struct.Struct("<IQQH")
HAS_HEADERS = 1 << 31
CHECKSUM_BYTES = 8


class Record(NamedTuple):
    block: Path
    offset: int
    length: int
    sequence: int
    key: str


def blocks(root, stream="WORDRACE_LOG_*", node="nats"):
    found = Path(root).glob(f"{node}/jetstream/*/streams/{stream}/msgs/*.blk")
    return sorted(found, key=lambda path: (path.parent, int(path.stem)))


def records(block):
    data, offset = block.read_bytes(), 0
    while offset < len(data):
        length, sequence, _, subject_bytes = HEAD.unpack_from(data, offset)
        length &= ~HAS_HEADERS
        subject = data[offset + HEAD.size :][:subject_bytes].decode()
        yield Record(block, offset, length, sequence, subject.rpartition(".")[2])
        offset += length


def records_of(root, key, stream="WORDRACE_LOG_*"):
    """The entries of one match, or of any other key, in order."""
    return [each for block in blocks(root, stream) for each in records(block) if each.key == key]


def flip_length(record):
    """The record claims to be 16 MiB longer, so nothing after it in its block can be found."""
    _flip(record.block, record.offset + 3)


def flip_body(record):
    _flip(record.block, record.offset + record.length - CHECKSUM_BYTES - 3)


def flip_compressed(block):
    assert block.read_bytes().startswith(b"cmp"), f"{block.name} is not compressed"
    flip_middle(block)


def flip_middle(block):
    _flip(block, block.stat().st_size // 2)


def truncate(record):
    """The block ends in the middle of this record."""
    record.block.write_bytes(record.block.read_bytes()[: record.offset + record.length // 2])


def delete_block(record):
    record.block.unlink()


def lose_entries(root):
    """Flips a bit in the length of the middle record of the log's largest block, and returns it."""
    found = list(records(max(blocks(root), key=lambda block: block.stat().st_size)))
    flip_length(middle := found[len(found) // 2])
    return middle


def _flip(block, offset):
    data = bytearray(block.read_bytes())
    data[offset] ^= 1
    block.write_bytes(data)
