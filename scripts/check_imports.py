#!/usr/bin/env python3
"""Fails if Rust files import each other in a circle. Imports through a module's re-exports count for their file."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from binary import ROOT

USE = re.compile(r"^(pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)
Route = tuple[str, ...]


def expand(tree: str) -> Iterator[Route]:
    """The paths in a `use` tree, such as `a::{b, c::d}`."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if innermost:
        items = ",".join(innermost[1] + item for item in innermost[2].split(",") if item)
        yield from expand(tree[: innermost.start()] + items + tree[innermost.end() :])
    else:
        yield from (tuple(it for it in path.split("::") if it != "self") for path in tree.split(",") if path)


def imports(module: Route, text: str, is_public: bool) -> Iterator[Route]:
    """The whole path of each thing that a file imports, or re-exports."""
    for match in USE.finditer(text):
        for path in expand(re.sub(r" as \w+|\s", "", match[2])) if bool(match[1]) == is_public else ():
            ups = path.count("super")
            yield path[1:] if path[0] == "crate" else module[: len(module) - ups] + path[ups:]


def graph(root: Path, files: list[Path]) -> dict[str, set[str]]:
    """For each file that has code of its own, the files whose items it imports."""
    routes = {file: file.relative_to(root).with_suffix("").parts for file in files if not file.stem.endswith("tests")}
    modules = {(route[:-1] if route[-1] in ("mod", "lib") else route): file for file, route in routes.items()}
    texts = {module: file.read_text(encoding="utf-8") for module, file in modules.items()}

    def home(path: Route) -> Route:
        module = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in modules)
        passed_on = [it for it in imports(module, texts[module], True) if it[-1:] == path[len(module) :][:1]]
        is_own = not passed_on or passed_on[0][:-1] == module
        return module if is_own else home(passed_on[0] + path[len(module) + 1 :])

    return {
        str(file): {
            str(modules[it]) for it in map(home, imports(module, texts[module], False)) if it not in (module, ())
        }
        for module, file in modules.items()
    }


def main() -> None:
    files = [it for it in (ROOT / "src").rglob("*.rs") if it.name != "main.rs"]
    try:
        graphlib.TopologicalSorter(graph(ROOT / "src", files)).prepare()
    except graphlib.CycleError as circle:
        sys.exit("error: these files import each other in a circle: " + " <- ".join(circle.args[1]))


if __name__ == "__main__":
    main()
