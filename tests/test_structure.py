"""The rules of docs/architecture.md."""

import ast
import pickle
import re
from collections import defaultdict
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

import click
import pytest

import tfidf_cli
from tfidf_cli.analysis.languages import CODES
from tfidf_cli.cli.main import tfidf as root_command
from tfidf_cli.engine.collection import Collection

PACKAGE = Path(tfidf_cli.__file__).parent
CHECKOUT = Path(__file__).parent.parent  # The package may be installed elsewhere.
# A layer may import from those before it. A feature may also build on the features named beside it.
FEATURES = {
    "keyphrases": set(),
    "themes": {"keyphrases"},
    "training": {"keyphrases"},
    "vectors": set(),
    "search": {"vectors"},
    "tagging": {"keyphrases", "training", "vectors", "topics"},
    "topics": {"keyphrases", "vectors"},
    "report": {"keyphrases", "themes", "vectors", "topics", "search"},
}
LAYERS = [
    {"version", "documents", "arrays", "columns"},
    {"files", "readers", "option_types"},
    {"lexicon"},
    {"analysis", "sites"},
    {"statistics", "fields", "passages"},
    {"cache"},
    {"engine"},
    set(FEATURES),
    {"options"},
    {"remembered", "resolving"},
    {"corpus", "extractor", "sklearn_analyzer"},
    {"serving"},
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


def test_no_part_imports_from_one_above_it_in_the_manual():
    manual = (CHECKOUT / "docs" / "architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| (`.*?) \|", manual.partition("## Folders")[2].partition("\n## ")[0], re.MULTILINE)
    row_of = {name: number for number, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)}
    row_of |= {"__init__": 0, "__main__": 0}
    assert row_of.keys() == set(map(top, MODULES))
    assert [
        (m, other) for m in MODULES for other in own_imports(m) if row_of[top(other)] < row_of[top(m)]
    ] == []


def test_no_import_cycles():
    order = TopologicalSorter({module: own_imports(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_readers_know_only_documents_and_counting_knows_no_readers():
    used = defaultdict(set)
    for module in MODULES:
        used[top(module)] |= {top(other) for other in own_imports(module)}
    assert used["readers"] == {"readers", "documents"}
    assert "readers" not in used["analysis"] | used["statistics"]


def test_a_feature_uses_only_the_features_that_it_builds_on():
    for module in MODULES:
        if top(module) in FEATURES:
            used = {top(other) for other in own_imports(module)} & FEATURES.keys()
            assert used <= FEATURES[top(module)] | {top(module)}, module


@pytest.mark.parametrize("script", sorted(CHECKOUT.glob("benchmarks/*.py")), ids=lambda path: path.name)
def test_benchmarks_import_only_names_that_exist(script):
    for node in ast.walk(ast.parse(script.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tfidf_cli"):
            exec(ast.unparse(node), {})


def test_tests_mirror_the_folders():
    folders = {top(module) for module in MODULES if "." in module}
    assert {path.parent.name for path in Path(__file__).parent.glob("*/test_*.py")} == folders


def test_only_one_module_looks_inside_other_packages():
    looks = re.compile(r"spec\.origin|\w\.__file__|\.__path__")
    assert [name for name, path in MODULES.items() if looks.search(path.read_text("utf-8"))] == [
        "lexicon.sources"
    ]


def test_han_characters_are_defined_once():
    spelt_out = re.compile(r"(?i)(\\u|0x)(3400|4e00|9fff)|一-[龥鿿]")
    assert [name for name, path in MODULES.items() if spelt_out.search(path.read_text("utf-8"))] == [
        "documents"
    ]


@pytest.mark.parametrize(
    "job",
    [
        "keywords",
        "themes",
        "groups",
        "summaries",
        "vectors",
        "similar",
        "evaluate",
        "report",
        "topics",
        "informativeness",
    ],
)
def test_every_task_that_the_engine_is_given_pickles(job, monkeypatch):
    tasks, run = [], Collection.map

    def through_pickle(self, task, *rest, **named):
        tasks.append(task)
        return run(self, pickle.loads(pickle.dumps(task)), *rest, **named)

    monkeypatch.setattr(Collection, "map", through_pickle)
    rows = [
        {"text": f"The kiln fires the {thing}.", "keywords": "kiln", "shelf": thing}
        for thing in ("pot", "jar")
    ]
    result = getattr(tfidf_cli.Corpus(texts=rows, group_by="shelf"), job)()
    assert list(result) if isinstance(result, Iterator) else result
    assert tasks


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


def test_no_two_languages_have_one_code():
    """A new language must replace its placeholder in uncut.py, which detection would otherwise choose."""
    assert len(set(CODES)) == len(CODES)
