"""Reads what a test has overheard on its way to a worker."""

import json

from wordrace_shared.nats.batches import decode_batch, is_batch


def commands_in(message):
    data = message.data
    bodies = [body for _, body in decode_batch(data).items] if is_batch(data) else [data]
    return [json.loads(body) for body in bodies]
