import json
import random
from pathlib import Path

import pytest
from reader_samples import document_in, read_file

from tfidf_cli.documents import Document
from tfidf_cli.readers.front_matter.finding import find_front_matter

YAML = "title: 手冲咖啡入门\ndate: 2024-3-1 9:05:00\nDraft: false\ntags:\n- no\n- C#\n"
JSON = '"title": "手冲咖啡入门",\n"date": "2024-03-01T09:05:00",\n"draft": false,\n"tags": ["no", "C#"]\n'
TOML = (
    'title = "手冲咖啡入门"\ndate = 2024-03-01T09:05:00\n[params]\ndraft = false\ntitle = "Other"\n'
    '[taxonomies]\ntags = ["no", "C#"]\n'
)
FORMS = [
    ("yaml", "---\n", YAML, "---\n"),
    ("yaml", "---\n", f"\n{YAML}", "...\n"),
    ("yaml", "", YAML, "---\n"),
    ("toml", "+++\n", TOML, "+++\n"),
    ("json", "", f"{{\n{JSON}}}", ""),
    ("json", "", JSON, ";;;\n"),
]
BODY = "\n\nBrew it slowly.\n"


def fields(text, *names):
    return read_file("a.md", text, keep_fields=names)[0].fields


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("gbk", "\r\n")])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_fields_and_document(form, encoding, line_end):
    data = ("".join(form[1:]) + BODY).replace("\n", line_end).encode(encoding)
    expected = {"TAGS": ["no", "C#"], "date": "2024-03-01T09:05:00", "draft": False, "gone": None}
    assert fields(data, *expected) == expected
    assert read_file("a.md", data, optional_fields=("tags", "gone"))[0].fields == {"tags": ["no", "C#"]}
    for name in ("a.md", "download"):
        assert document_in(name, data) == Document("手冲咖啡入门", "Brew it slowly.")


@pytest.mark.parametrize("form", FORMS)
def test_the_span_is_that_of_the_text_as_written(form):
    kind, opening, block, closing = (part.replace("\n", "\r\n") for part in form)
    text = f"\ufeff{opening}{block}{closing}Prose."
    found = find_front_matter(text)
    assert (found.kind, text[found.start : found.end], text[found.body :]) == (kind, block, "Prose.")


@pytest.mark.parametrize(
    "text", ["Note: a heading\n---\nProse.", "title: a\nThen prose.\n\n---\n", "---\nProse.\n---\n", '{"a" b']
)
def test_headings_and_rules_are_not_front_matter(text):
    assert find_front_matter(text) is None


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("yes", "yes"),
        ("True", True),
        ("'true'", "true"),
        ("4.5", 4.5),
        ("[007, 1.10, 12:30, 3]", ["007", "1.10", "12:30", 3]),
        ("", None),
        ("2024-03-01", "2024-03-01"),
        ("2024-03-01 10:00:00 +0800", "2024-03-01T10:00:00+08:00"),
        ("2024-13-45", "2024-13-45"),
        ("[&a kiln, *a]", ["kiln", "kiln"]),
        ("Kilns: a guide", "Kilns: a guide"),
    ],
)
def test_a_value_keeps_its_meaning_and_a_slip_costs_no_other(written, value):
    assert fields(f"---\nx: {written}\ntags: [a]\n---\n", "x", "tags") == {"x": value, "tags": ["a"]}


def test_a_title_inside_a_table_is_not_the_title():
    assert document_in("a.md", '+++\n[cover]\ntitle = "Photo"\n+++\n# Kilns\n\nProse.').title == "Kilns"


def test_deep_nesting_and_multiplying_aliases_stay_small():
    aliases = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    text = f"---\na0: &a0 [x]\n{aliases}deep: {'[' * 5000}\ntags: [a]\n---\n"
    found = fields(text, "a60", "deep", "tags")
    assert found["tags"] == ["a"] and len(json.dumps(found)) < len(text)


def test_any_front_matter_gives_fields_that_json_can_hold():
    chance = random.Random(3)
    pieces = [
        "x",
        ": ",
        " = ",
        "\n",
        "\nx: ",
        "\nx = ",
        "- ",
        "? ",
        "&a ",
        "*a",
        "!!binary ",
        "nan",
        "10:00:00",
    ]
    pieces += ['"\\ud83d"', "2024-01-01", *"[]{},\"'"]
    for _ in range(1000):
        fence = chance.choice(["---", "+++", ";;;"])
        text = f"{fence}\nx{''.join(chance.choices(pieces, k=chance.randrange(9)))}\n{fence}\n"
        assert b'"x"' in json.dumps(fields(text, "x"), allow_nan=False, ensure_ascii=False).encode()


def test_the_command_keeps_and_groups_by_front_matter(cli):
    for name, section in (("a.md", "clay"), ("b.md", "tea")):
        Path(name).write_text(f"---\nsection: {section}\ntags: [x, y]\n---\nA kiln.\n")
    kept = cli("keywords", ".", "--keep-field", "tags", "-f", "jsonl").records
    assert [record["tags"] for record in kept] == [["x", "y"]] * 2
    groups = cli("keywords", ".", "--group-by", "section", "-f", "jsonl").records
    assert [record["group"] for record in groups] == ["clay", "tea"]
