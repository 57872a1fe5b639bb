"""Lint the JavaScript with Deno's recommended rules, and look for undefined names.

The pages join several scripts into one module, so a script may use what its neighbours or the
shared widgets declare. Each is linted as a copy that imports those names on its first line.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from deno import find_deno_bin

ROOT = Path(__file__).parents[1]
SHARED = ROOT / "pages" / "widgets"
# Deno knows the web's globals, but not those of a document. vis is the graph library's.
BROWSER = {
    *("document", "getComputedStyle", "getSelection", "history", "matchMedia", "vis"),
    *("requestAnimationFrame", "cancelAnimationFrame", "innerHeight", "innerWidth"),
    *("CSS", "DOMParser", "Element", "HTMLElement", "Node", "NodeFilter", "Path2D"),
    *("IntersectionObserver", "MutationObserver", "ResizeObserver"),
}
_DECLARATION = re.compile(r"^(?:async function|function\*?|class|const|let) ([\w$]+)(.*)", re.M)
_RULES = (
    "--rules-include=no-undef",
    "--rules-exclude=no-window,no-window-prefix",
)


def declared_in(source: str) -> set[str]:
    """Find the top-level names, with all those of ``const a = 1, b = 2;``."""
    return {
        name
        for first, rest in _DECLARATION.findall(source)
        for name in (first, *re.findall(r", ([\w$]+) = ", rest if rest.startswith(" =") else ""))
    }


def as_module(path: Path, sources: dict[Path, str]) -> str:
    """Import the outside names that a script uses, and export its own that others use."""
    own, others = sources[path], [other for other in sources if other != path]
    declared = declared_in(own)
    offered = BROWSER.union(
        *(declared_in(sources[o]) for o in others if o.parent in (path.parent, SHARED))
    )
    used = set(re.findall(r"[\w$]+", own)) & offered - declared
    shared = declared & {word for o in others for word in re.findall(r"[\w$]+", sources[o])}
    names = ", ".join(sorted(used))
    exported = ", ".join(sorted(used | shared))
    return f'import {{{names}}} from "./outside.js"; {own}\nexport {{{exported}}};\n'


def main() -> int:
    paths = [path for folder in ("core", "pages") for path in (ROOT / folder).rglob("*.js")]
    sources = {path: path.read_text("utf-8") for path in paths}
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            copy = folder / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(as_module(path, sources), "utf-8")
        command = [find_deno_bin(), "lint", "--compact", *_RULES]
        offline = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
        return subprocess.run(command, cwd=folder, env=offline, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
