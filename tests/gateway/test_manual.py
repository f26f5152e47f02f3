import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
# The wire types refuse the first two sooner, only a record or a log can hold the third, and the
# last is the simulator's.
NEVER_SENT = {"bad_limit", "unknown_column", "bad_advice", "unknown_letter"}


def test_the_manual_lists_every_code_that_a_client_can_get():
    sources = [*CHECKOUT.glob("shared/**/*.py"), *CHECKOUT.glob("services/*/wordrace_*/**/*.py")]
    refusal = re.compile(r'Refusal\(\s*\w+,\s*"(\w+)"')
    codes = {code for source in sources for code in refusal.findall(source.read_text("utf-8"))}
    pages = [page.read_text("utf-8") for page in CHECKOUT.glob("docs/*api.md")]
    listed = set(re.findall(r"`(\w+)`", "".join(pages)))
    assert codes - listed == NEVER_SENT
