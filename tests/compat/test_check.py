"""The compatibility check refuses what is too new, and only that."""

import json
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BROWSERS = json.loads((HERE / "policy.json").read_text())["browsers"]

# Each source, with the end of the name of the feature that it must be refused for.
NEW_STYLES = {
    "a { color: light-dark(#000, #fff) }": "color.light-dark",
    ":root { --ink: #000; --ink: light-dark(#000, #fff) }": "color.light-dark",
    "a { color: red; color: color-mix(in srgb, var(--ink), red) }": "color.color-mix",
    "@supports not (color: light-dark(red, red)) { a { color: light-dark(red, red) } }": "-dark",
    "a { color: rgb(from red r g b) }": "rgb.relative_syntax",
    "a { background: linear-gradient(in oklab, red, blue) }": "interpolation_color_space",
    "a { user-select: none }": "properties.user-select",
    "a { backdrop-filter: blur(2px) }": "properties.backdrop-filter",
    "a { field-sizing: content }": "properties.field-sizing",
    "a { colour: red }": "properties.colour",
    "a { align-content: safe center }": "align-content.safe",
    "a { place-content: safe center }": "align-content.safe",
    "a { text-decoration: underline 2px }": "includes_thickness",
    "a { height: 2lh }": "length.lh",
    "a { width: round(5px, 2px) }": "types.round",
    "a { & b { color: red } }": "selectors.nesting",
    "a { b { color: red } }": "css",
    "a { @media (hover: hover) { color: red } }": "selectors.nesting",
    "a:not(:user-invalid) { color: red }": "selectors.user-invalid",
    "@media (width < 46rem) { a { color: red } }": "media.range_syntax",
    "@media (scripting: none) { a { color: red } }": "media.scripting",
    "@container (aspect-ratio > 1.05) { a { color: red } }": "ratio.number_value",
    "@container style(--wide: 1) { a { color: red } }": "style_queries_for_custom_properties",
    "@starting-style { a { opacity: 0 } }": "at-rules.starting-style",
}
NEW_SCRIPTS = {
    "AbortSignal.any([]);": "AbortSignal.any_static",
    "URL.canParse('/');": "URL.canParse_static",
    "Promise.withResolvers();": "Promise.withResolvers",
    "Object.groupBy([], String);": "Object.groupBy",
    "const { fromAsync } = Array;": "Array.fromAsync",
    "const seen = new Set([1]); seen.union(seen);": "Set.union",
    "new Map().keys().map(String);": "Iterator.map",
    "'a'['isWellFormed']();": "String.isWellFormed",
    "new URLSearchParams().size;": "URLSearchParams.size",
    "new Intl.Segmenter();": "Intl.Segmenter",
    "document.querySelector('a')?.checkVisibility();": "Element.checkVisibility",
    "document.createElement('p').showPopover();": "HTMLElement.showPopover",
    "document.body.moveBefore(document.head, null);": "Element.moveBefore",
    "document.body.focus({ focusVisible: true });": "options_focusVisible_parameter",
    "document.body.addEventListener('scrollend', String);": "scrollend_event",
    "/** @type {any} */ (navigator).wakeLock;": "Navigator.wakeLock",
    "requestIdleCallback(String);": "Window.requestIdleCallback",
    "window.requestIdleCallback(String);": "Window.requestIdleCallback",
    "new OffscreenCanvas(1, 1);": "api.OffscreenCanvas",
    "const h = String; h('p', { popover: true });": "global_attributes.popover",
    "const h = String; h('search');": "elements.search",
    "/(?<!a)b/.test('');": "lookbehind_assertion",
    "new RegExp('(?<=a)b');": "lookbehind_assertion",
    "/[a]/v.test('');": "RegExp.unicodeSets",
    "class A { static {} }": "initialization_blocks",
    "await 1;": "await.top_level",
    "import a from './a.json' with { type: 'json' };": "import_attributes",
    "{ using a = null; }": "statements.using",
}
OLD_STYLES = [
    "a { -webkit-user-select: none; user-select: none }",
    "a { color: #000; color: light-dark(#000, #fff) }",
    "@supports (color: light-dark(red, red)) { a { color: light-dark(var(--ink), red) } }",
    "@media not all and (min-width: 46rem) { a:has(> b) { height: 5dvh } }",
    "@container a (aspect-ratio > 21/20) or (width < 2rem) { a { width: 5cqw } }",
]
OLD_SCRIPTS = [
    "[2, 1].toSorted().at(-1); [1].map(String);",
    "const own = { union() {}, size: 1 }; own.union(); own.size;",
    "const requestIdleCallback = String; requestIdleCallback();",
    "/** @type {OffscreenCanvas | null} */ const none = null;",
    "async () => await /(?<name>a)(?=b)/u;",
]


def check(folder, files, exemptions=(), browsers=BROWSERS):
    """The lines that it prints. It must fail if there are any, and only then."""
    for name, source in files.items():
        (folder / name).write_text(source + ("\nexport {};" if name.endswith(".js") else ""))
    policy = folder / "policy.json"
    policy.write_text(json.dumps({"browsers": browsers, "exemptions": exemptions}))
    command = ["node", HERE / "check.js", folder, policy]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == bool(done.stdout), done.stderr
    return done.stdout.splitlines()


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    """The features that each sample is refused for, from one run over them all."""
    files = {f"{n}.css": source for n, source in enumerate([*NEW_STYLES, *OLD_STYLES])}
    files |= {f"{n}.js": source for n, source in enumerate([*NEW_SCRIPTS, *OLD_SCRIPTS])}
    features = {source: [] for source in files.values()}
    for line in check(tmp_path_factory.mktemp("samples"), files):
        name, feature = re.match(r"(\S+):1: (\S+): ", line).groups()
        features[files[name]].append(feature)
    return features


@pytest.mark.parametrize(("source", "feature"), (NEW_STYLES | NEW_SCRIPTS).items())
def test_what_is_too_new_is_refused(refused, source, feature):
    assert any(each.endswith(feature) for each in refused[source]), refused[source]


@pytest.mark.parametrize("source", OLD_STYLES + OLD_SCRIPTS)
def test_what_is_old_or_has_a_fallback_passes(refused, source):
    assert refused[source] == []


def test_the_list_of_browsers_decides(tmp_path):
    files = {"a.css": "a { color: light-dark(#000, #fff) }", "a.js": "AbortSignal.any([]);"}
    assert BROWSERS["safari_ios"] == "16"
    assert check(tmp_path, files, browsers={"safari_ios": "17.4"}) == [
        "a.css:1: css.types.color.light-dark: safari_ios has it from 17.5"
    ]
    assert check(tmp_path, files, browsers={"safari_ios": "17.5"}) == []


def test_an_exemption_covers_one_feature_in_its_files_while_they_need_it(tmp_path):
    files = {"a.js": "navigator.wakeLock;\nURL.canParse('');", "b.js": "navigator.wakeLock;"}
    exemption = {"feature": "api.Navigator.wakeLock", "files": ["a.js", "gone.js"], "why": ""}
    other_feature, other_file, stale, unexplained = check(tmp_path, files, [exemption])
    assert other_feature.startswith("a.js:2: api.URL.canParse_static")
    assert other_file.startswith("b.js:1: api.Navigator.wakeLock")
    assert stale.endswith("gone.js needs no exemption for api.Navigator.wakeLock")
    assert unexplained.endswith("doesn't say why")
