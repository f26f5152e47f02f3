"""Plays a race on an installed copy: python -m tests.launcher.installed PATH_OF_WORDRACE"""

import json
import re
import sys

from tests.launcher.serving import Race, answer, api, leaderboard, serving, wordrace
from tests.support.stack import scratch_folder, wait_until


def play_on(command):
    as_installed = {"command": command, "env": {"PYTHONPATH": ""}}
    with scratch_folder() as folder, serving(folder / "data", **as_installed) as served:
        assets = re.findall(r'(?:src|href)="(/[^"]*\.(?:js|css))"', answer("GET", served.url).text)
        assert assets
        assert all(answer("GET", served.url + path).content for path in assets)

        race = Race(served.url)
        match = race.finish()
        wait_until(lambda: race.id in {row["match_id"] for row in leaderboard(served.url)})

        record = folder / "record.json"
        record.write_text(json.dumps(api(served.url, "GET", f"/matches/{race.id}/record")))
        verified = wordrace("verify", record, **as_installed)
        assert verified.returncode == 0, verified.stderr
    assert served.process.returncode == 0
    return [seat["score"] for seat in match["seats"]]


if __name__ == "__main__":
    print("The installed copy played a race. Scores:", *play_on(sys.argv[1:]))
