"""Draws the comparisons as bars, with a dot for each run."""

NAMES = {
    "wordrace": "Wordrace",
    "boardgame_io": "boardgame.io, in memory",
    "boardgame_io_postgres": "boardgame.io, PostgreSQL",
    "colyseus": "Colyseus, in memory",
}
PANELS = (
    ("throughput", "moves_per_s", "Moves a second, 100 races (more is better)"),
    ("throughput", "cpu_us", "Server CPU for each move, µs"),
    ("latency", "p99_ms", "p99 latency at 1,000 moves a second, ms"),
    ("fanout", "cpu_us", "Server CPU for each delivery to 1,000 spectators, µs"),
)
WIDTH, LEFT, LONGEST, ROW = 720, 210, 430, 26


def _panel(title, found, key, top):
    scale = LONGEST / max(run[key] for each in found.values() for run in each["runs"])
    yield f'<text x="16" y="{top}" font-weight="bold">{title}</text>'
    for row, (name, each) in enumerate(found.items()):
        y, value = top + 10 + row * ROW, each[key]
        fill = "#e8833a" if name == "wordrace" else "#aab4c0"
        label = f"{value:,.0f}" if value >= 100 else f"{value:.1f}"
        yield f'<text x="16" y="{y + 15}">{NAMES[name]}</text>'
        yield f'<rect x="{LEFT}" y="{y}" width="{value * scale:.0f}" height="20" fill="{fill}"/>'
        for run in each["runs"]:
            yield f'<circle cx="{LEFT + run[key] * scale:.0f}" cy="{y + 10}" r="2.5"/>'
        yield f'<text x="{WIDTH - 16}" y="{y + 15}" text-anchor="end">{label}</text>'


def draw(figures):
    shapes, top = [], 28
    for part, key, title in PANELS:
        if part in figures:
            shapes += _panel(title, figures[part], key, top)
            top += len(figures[part]) * ROW + 40
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}"'
            ' font-family="sans-serif" font-size="14" fill="#1d232b">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            f'<text x="16" y="{top - 12}" font-size="12">Bars are medians, and dots are runs.'
            " Only Wordrace stores a move before it sends it.</text>",
            "</svg>\n",
        ]
    )
