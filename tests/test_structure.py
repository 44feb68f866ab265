"""The rules of docs/architecture.md."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import click

import tfidf_cli
from tfidf_cli.cli.main import tfidf as root_command

PACKAGE = Path(tfidf_cli.__file__).parent
# A layer may import from itself and from those before it.
LAYERS = [
    {"version", "documents", "arrays"},
    {"files", "parallel", "cluster", "readers", "report"},
    {"analysis"},
    {"index"},
    {"ranking"},
    {"pipeline"},
    {"jobs", "sklearn_analyzer"},
    {"corpus"},
    {"cli", "__init__"},
    {"__main__"},
]
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_of(module):
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole.removeprefix("tfidf_cli.") in MODULES else node.module


def own_imports(module):
    return {name.removeprefix("tfidf_cli.") for name in imports_of(module) if name.startswith("tfidf_cli")}


def top(module):
    return module.partition(".")[0]


def test_imports_run_one_way():
    level = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    upward = [(m, other) for m in MODULES for other in own_imports(m) if level[top(other)] > level[top(m)]]
    assert upward == []


def test_no_import_cycles():
    order = TopologicalSorter({module: own_imports(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_readers_know_only_documents_and_counting_knows_no_readers():
    used = defaultdict(set)
    for module in MODULES:
        used[top(module)] |= {top(other) for other in own_imports(module)}
    assert used["readers"] == {"readers", "documents"}
    assert used["report"] == {"report"}
    assert "readers" not in used["analysis"] | used["index"] | used["ranking"]


def test_click_and_rich_stay_in_the_command_line():
    assert {top(m) for m in MODULES for name in imports_of(m) if top(name) in ("click", "rich")} == {"cli"}


def options_of(command):
    for member in getattr(command, "commands", {}).values():
        yield from options_of(member)
    yield from (param for param in command.params if isinstance(param, click.Option))


def test_each_library_option_is_a_command_line_option_with_one_definition():
    definitions = defaultdict(set)
    for option in options_of(root_command):
        definitions[option.name].add((tuple(option.opts), option.help, option.type.name))
    counts = {name: len(definitions[name]) for name in tfidf_cli.Options.__annotations__}
    assert counts == dict.fromkeys(counts, 1)
