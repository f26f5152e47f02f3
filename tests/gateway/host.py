"""`wordrace admin`, without the cost of a process."""

import argparse

from wordrace_gateway import admin
from wordrace_shared.runtime.settings import load_settings


async def run_admin(stack, *words):
    parser = argparse.ArgumentParser()
    admin.add_commands(parser)
    return await admin.run(parser.parse_args(words), load_settings(stack.env))
