"""The client is served without its comments, and is otherwise the same program."""

import json
import subprocess
from pathlib import Path

from wordrace_gateway.site.assets import STATIC, load_assets, without_comments

CHECKOUT = Path(__file__).parents[2]
CHANGED_PROGRAMS = """
  import { readFileSync } from "node:fs";
  import { parsers } from "prettier/plugins/acorn";
  const beside = ["start", "end", "__contentEnd", "range", "loc", "comments", "tokens"];
  const program = (text) =>
    JSON.stringify(parsers.acorn.parse(text, {}), (key, value) =>
      beside.includes(key) ? undefined : typeof value === "bigint" ? `${value}` : value);
  const files = JSON.parse(readFileSync(0, "utf8"));
  const changed = files.filter(([, source, served]) => program(source) !== program(served));
  console.log(JSON.stringify(changed.map(([name]) => name)));
"""


def test_every_script_is_served_as_the_program_that_was_written():
    assets = load_assets()
    names = [name for name in assets.files if name.endswith(".js")]
    files = [(name, (STATIC / name).read_text(), assets.text(name)) for name in names]
    assert all(source.count("\n") == served.count("\n") for _, source, served in files)
    assert "/**" not in assets.text("js/lib/site.js")
    command = ["node", "--input-type=module", "--eval", CHANGED_PROGRAMS]
    control = ("control", "f(1); // one", "f(2);")
    given = json.dumps([*files, control])
    run = subprocess.run(command, cwd=CHECKOUT, input=given, capture_output=True, text=True)
    assert run.stdout.strip() == '["control"]', run.stderr


def test_text_that_only_looks_like_a_comment_stays():
    for source in ("const text = `\n// kept\n`;\n", "/* a */ f(); /* b */\n", 'f("//kept");\n'):
        assert without_comments(source) == source
