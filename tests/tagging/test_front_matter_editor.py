"""The editor's results are judged by PyYAML and tomllib, which know nothing of it."""

import random
import tomllib
from pathlib import Path

import pytest
import yaml

from tfidf_cli import TfidfError
from tfidf_cli.sites.generators.unknown import UnknownGenerator
from tfidf_cli.sites.post import Post
from tfidf_cli.tagging.editing.front_matter import Editor

AWKWARD = [
    *("no", "Yes", "null", "~", "off", "C#", "C++", "a: b", "a #b", "2024", "1.10", "1e3", "0x1F", "12:30"),
    *("2024-01-01", ".inf", "- x", "*x", "&x", "!x", "@x", "[x]", "{x}", "a, b", "it's", 'say "x"', "a\\b"),
    *(
        "%",
        "|",
        ">",
        "?",
        "=",
        "<<",
        "---",
        "+++",
        "机器学习",
        "标签：一",
        "🙂",
        "é",
        "a\tb",
        "a\u2028b",
        "a\nb",
    ),
    *("plain", "two words", "node.js"),
]
YAML_ENTRIES = [
    "title: 'A: b'   # kept",
    "# tags: [commented]",
    "date: 2024-01-02 10:00:00 +0800",
    "summary: |\n  tags: not these\n\n  more",
    "lede: >+\n  folded\n",
    "categories:\n- 茶\n- 🙂",
    'note: "two\n  lines"',
    "cover: {image: a.png}",
    "base: &b [1]\ncopy: *b",
    "",
]
YAML_TAGS = [
    *(
        "tags: [old]",
        "tags: [ old, 'x y' ]  # c",
        'tags: ["old",]',
        "tags: []",
        "tags: [ ]",
        "tags:",
        "tags: ~",
    ),
    *(
        "tags:   # later",
        'tags: ""',
        "tags: old",
        "tags: 'old' # c",
        "tags:\n- old",
        "tags:\n  old",
        '"tags" : [old]',
    ),
    *(
        "tags:\n    -   old  # c\n    # - gone",
        "tags:\n  - old\n  -",
        "tags: [\n  old,  # c\n  b # d\n]",
        "# none",
    ),
    *("tags:\n  [old,\n   b]", "tags: [\n  old,\n]", "tags:\n  - >-\n    old", "tags:\n- "),
]
TOML_ENTRIES = [
    "title = 'a = [b'  # kept",
    '# tags = ["commented"]',
    "date = 2024-01-02 10:00:00+08:00",
    'summary = """\ntags = ["not these"]\n[table]\n""""',
    "raw = '''\ntags = 1\n'''",
    'grid = [\n["茶"],\n[1, 2]]',
    'cover = {image = "a\\".png"}',
    "a.b = -1.5e3",
    "",
]
TOML_TAGS = [
    *(
        'tags = ["old"]',
        "tags=['old','b'] # c",
        "tags = []",
        'tags = [ "old", ]',
        'tags = "old"',
        'tags = ""',
    ),
    *('tags = [\n  "old", # ]\n  "b"  # d\n]', 'tags = [\n\t"old",\n]', '"tags" = ["old"]', "# none"),
]
SITES = [[], ["---\ntags:\n- a\n---\n"], ["---\ntags: ['a','b']\n---\n"], ["+++\ntags = ['a']\n+++\n"]]


def add(text, tags, examples=(), ascii_only=False, at_spaces=False):
    path = Path("nowhere", "post.md").absolute()
    generator = UnknownGenerator(path.parent)
    generator.splits_at_spaces = at_spaces
    editor = Editor(generator, "tags", [Post(path, example) for example in examples])
    return editor.add(Post(path, text), tags, ascii_only)


def listed(value):
    return [tag for tag in (value if isinstance(value, list) else [value]) if tag]


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(character in rest for character in part)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("fence", ["---", "+++"])
def test_an_edit_adds_the_tags_as_text_and_keeps_everything_else(fence, seed):
    chance, is_yaml = random.Random(seed), fence == "---"
    load = yaml.safe_load if is_yaml else tomllib.loads
    for entry in (YAML_TAGS if is_yaml else TOML_TAGS) * 2:
        others = [
            "id: 1" if is_yaml else "id = 1",
            *chance.sample(YAML_ENTRIES if is_yaml else TOML_ENTRIES, 4),
        ]
        place, newline = chance.randint(1, len(others)), chance.choice(["\n", "\r\n"])
        table = "" if is_yaml else chance.choice(["", "[params]\nx = 1\n", "[[menu]]\nx = 1\n"])
        head, tail = "\n".join([*others[:place], ""]), "\n".join([*others[place:], table])
        opening = chance.choice(["", "\ufeff"]) + fence + newline
        rest = f"{fence}\n\ntags: body\n{fence}\nno last line end".replace("\n", newline)
        block = f"{head}{entry}\n{tail}".replace("\n", newline)
        tags = chance.sample(AWKWARD, chance.randint(1, 4))

        edited = add(opening + block + rest, tags, chance.choice(SITES), seed == 0)

        assert edited.startswith(opening) and edited.endswith(rest)
        new_block = edited[len(opening) : -len(rest)]
        before, after = load(block), load(new_block)
        assert listed(after.pop("tags")) == [*listed(before.pop("tags", None)), *tags], edited
        assert after == before
        assert "\n" not in new_block.replace(newline, "")
        assert is_subsequence((head + tail).replace("\n", newline), new_block)
        if "[" in entry or "- " in entry:
            assert is_subsequence(block, new_block)
        assert new_block.count("# ") == block.count("# ")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [a]  # c", "tags: [a, x, y z]  # c"),
        ("tags: ['a','b']", "tags: ['a','b','x','y z']"),
        ('tags: ["no", b]', 'tags: ["no", b, x, y z]'),
        ("tags:\n- a # c\n\nz: 1", "tags:\n- a # c\n- x\n- y z\n\nz: 1"),
        ('tags:\n    - "a"', 'tags:\n    - "a"\n    - "x"\n    - "y z"'),
        ("tags: [\n  a # c\n]", "tags: [\n  a, # c\n  x,\n  y z\n]"),
        ("tags: a, b", "tags: a, b, x, y z"),
        ('tags: "甲、乙"', 'tags: "甲、乙、x、y z"'),
        ("tags: a", "tags: [a, x, y z]"),
        ("Tags: [a]", "Tags: [a, x, y z]"),
        ("tag: a", "tag: [a, x, y z]"),
        ("taxonomies:\n  tags:\n    - a", "taxonomies:\n  tags:\n    - a\n    - x\n    - y z"),
        ("title: t\n", "title: t\ntags: [x, y z]\n"),
    ],
)
def test_the_files_own_style_is_kept(before, after):
    examples = ["---\ntags: [p]\n---\n"]
    assert add(f"---\n{before}\n---\nText", ["x", "y z"], examples) == f"---\n{after}\n---\nText"


ZOLA = '+++\ntitle = "t"\n[taxonomies]\ntags = ["a"]\n+++\n'


@pytest.mark.parametrize(
    ("example", "before", "after"),
    [
        ("---\ntags:\n- a\n---\n", "Text", "---\ntags:\n- x\n---\nText"),
        ("---\ntags:\n- a\n---\n", "title: t\ntags:\n---\nText", "title: t\ntags:\n- x\n---\nText"),
        ("---\ntags:\n- a\n---\n", "---\ntags: []\n---\n", "---\ntags: [x]\n---\n"),
        ("---\ntags: a, b\n---\n", "---\n---\nText", "---\ntags: x\n---\nText"),
        ("+++\ntags = ['a']\n+++\n", "\ufeff# T\r\n", "\ufeff+++\r\ntags = ['x']\r\n+++\r\n# T\r\n"),
        (
            "---\ntags: [a]\n---\n",
            "+++\na = 1\n\n[b]\nc = 2\n+++\n",
            '+++\na = 1\ntags = ["x"]\n\n[b]\nc = 2\n+++\n',
        ),
        (ZOLA, "+++\na = 1\n+++\n", '+++\na = 1\n[taxonomies]\ntags = ["x"]\n+++\n'),
        (ZOLA, "+++\na = 1\n[taxonomies]\n[b]\n+++\n", '+++\na = 1\n[taxonomies]\ntags = ["x"]\n[b]\n+++\n'),
        (
            ZOLA,
            "+++\ntaxonomies = {b = 1, tags = []}\n+++\n",
            '+++\ntaxonomies = {b = 1, tags = ["x"]}\n+++\n',
        ),
        (ZOLA, "+++\ntaxonomies.b = 1\n+++\n", '+++\ntaxonomies.b = 1\ntaxonomies.tags = ["x"]\n+++\n'),
    ],
)
def test_a_file_without_a_style_takes_the_sites(example, before, after):
    assert add(before, ["x"], [example]) == after


def test_one_labelled_line_is_prose_and_not_a_header():
    assert add("Source: a talk\n\nText", ["x"]) == "---\ntags: [x]\n---\nSource: a talk\n\nText"


def test_a_string_of_words_becomes_a_list_only_for_a_tag_with_a_space():
    assert add("---\ntags: a b\n---\n", ["x"], at_spaces=True) == "---\ntags: a b x\n---\n"
    assert add("---\ntags: a b\n---\n", ["x y"], at_spaces=True) == "---\ntags: [a, b, x y]\n---\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("---\ntitle: a: b\n---\n", "not valid YAML"),
        ("+++\ntitle = a\n+++\n", "not valid TOML"),
        ("---\ntags: [a]\ntags: [b]\n---\n", "twice"),
        ("---\ntags: &t [a]\nkeywords: *t\n---\n", "something else"),
        ("---\nkeywords: &t [a]\ntags: *t\n---\n", "something else"),
        ("---\ntags: {a: 1}\n---\n", "something else"),
        ("---\ntitle: never closed\n\nText", "like front matter"),
        ("Category: Food\nAuthor: Ann\n\nText", "like front matter"),
        ('{"title": "t"}\nText', "only YAML and TOML"),
        ("---\na: " + "[" * 3000 + "]" * 3000 + "\n---\n", "not valid YAML"),
    ],
    ids=range(10),
)
def test_what_cannot_be_edited_safely_is_refused(text, reason):
    with pytest.raises(TfidfError, match=reason):
        add(text, ["x"])
