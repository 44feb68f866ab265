import html
import io
import random
import re

import docx
import pptx
import pypdfium2
import pytest
from readers.reader_samples import pdf_file, pdf_page
from samples import assert_refused, write_files

from tfidf_cli import Analyzer, Corpus, TfidfError, keywords
from tfidf_cli.engine import intake

GUIDE = """\
---
title: Kiln manual
tags: [raku]
---

Welcome to the [manual](http://example.org/manual).

## Install

### Windows

Download the installer. Then
restart the controller.

```sh
if rsync photos; then
    echo "copied"
}
```

### macOS

| Step | Command |
| --- | --- |
| One | brew kiln |

## Firing

Heat slowly.
"""


def passages(path, **options):
    return list(Corpus(path, passages=True, **options).keywords())


def cut(text, size):
    return [each.text for each in Corpus(texts=[text], passages=True, passage_size=size).keywords()]


def test_a_passage_has_its_document_headings_and_lines(tfidf, tmp_path):
    write_files(tmp_path, {"guide.md": GUIDE})
    found = tfidf("keywords", "guide.md", "--passages", "--offsets", "-f", "jsonl").records
    assert [(each["id"], each["document"], each["heading"], each["lines"]) for each in found] == [
        ("guide.md#1", "guide.md", [], [2, 6]),
        ("guide.md#2", "guide.md", ["Install", "Windows"], [8, 18]),
        ("guide.md#3", "guide.md", ["Install", "macOS"], [21, 25]),
        ("guide.md#4", "guide.md", ["Firing"], [27, 29]),
    ]
    assert found[1]["text"].endswith('controller.\nif rsync photos; then\n    echo "copied"\n}')
    assert not {"rsync", "photos", "echo"} & {keyword["term"] for keyword in found[1]["keywords"]}
    assert all(
        each["text"][a:b] for each in found for keyword in each["keywords"] for a, b in keyword["offsets"]
    )


def generated(chance):
    """Blocks as (kind, lines). The few words repeat, so that a careless search for them would go wrong."""
    words = ["kiln", "glaze", "clay", "fire", "café", "R&D", "x2", "wheel", "陶瓷", "釉料"]

    def sentence():
        return "The " + " ".join(chance.choices(words, k=chance.randint(2, 9))) + " end."

    blocks = []
    for _ in range(chance.randint(1, 14)):
        kind = chance.choice(["h1", "h2", "h3", "p", "p", "p", "p", "pre", "li"])
        lines = [sentence() for _ in range(chance.randint(1, 5))]
        if kind[0] == "h":
            lines = [lines[0][:-1]]
        if kind == "pre":
            lines = [f"run({line!r}) {{" for line in lines] + ["}"]
        blocks.append((kind, lines))
    return blocks


def as_markdown(blocks, chance):
    def marked(line):
        link = f"[clay](https://example.org/{'glaze/' * chance.choice([1, 60])})"
        return line.replace("clay", link).replace("wheel", "**wh**eel").replace("fire", "fire<!-- kiln -->")

    def block(kind, lines):
        if kind == "pre":
            return "\n".join(["```c", *lines, "```"])
        start = {"p": "", "li": "- "}.get(kind, "#" * int(kind[-1] if kind[0] == "h" else 0) + " ")
        return "\n".join(start + marked(line) for line in lines)

    return "\n\n".join(block(*each) for each in blocks) + "\n"


def as_html(blocks, chance):
    def block(kind, lines):
        text = "\n".join(
            html.escape(line).replace("é", "&eacute;").replace("wheel", "<b>wh</b>eel") for line in lines
        )
        return f'<{kind} title="The kiln end">{text}</{kind}>\n<script>kiln("The clay end")</script>'

    return "<html><body>\n" + "\n".join(block(*each) for each in blocks) + "\n</body></html>"


def as_text(blocks, chance):
    return "\n\n".join("\n".join(lines) for _, lines in blocks)


def letters(text):
    return re.sub(r"[\W_]", "", text)


def without_markup(text):
    return html.unescape(re.sub(r"(?s)<script>.*?</script>|<[^<>]*>|\]\(.*?\)|```c", "", text))


@pytest.mark.parametrize(("extension", "write"), [("md", as_markdown), ("html", as_html), ("txt", as_text)])
@pytest.mark.parametrize("size", [5, 30, 130])
def test_passages_are_the_whole_text_and_the_cited_lines_hold_them(tmp_path, extension, write, size):
    chance = random.Random(size)
    files = {f"{n}.{extension}": write(generated(chance), chance) for n in range(40)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8", newline=chance.choice(["\n", "\r\n"]))
    whole = Corpus(tmp_path, html="whole")
    in_parts = Corpus(tmp_path, html="whole", passages=True, passage_size=size)
    for name, source in files.items():
        (document,), parts = whole.read(str(tmp_path / name)), in_parts.read(str(tmp_path / name))
        assert "".join(part.text for part in parts).split() and all(part.text.strip() for part in parts)
        assert " ".join(part.text for part in parts).split() == document.text.split()
        for part in parts:
            first, last = part.fields["lines"]
            cited = source.split("\n")[first - 1 : last]
            body = part.text.removeprefix(part.title)
            shown = letters(without_markup("\n".join(cited)))
            assert letters(part.title) in shown
            assert all(letters(line) in shown for line in body.split("\n")), (name, part.id)
            if not part.id.endswith("#1"):  # The first may have a title that was taken from further down.
                # Without its first or its last line, a citation would not hold its passage.
                for fewer in (cited[1:], cited[:-1]):
                    is_held = letters(part.text) in letters(without_markup("\n".join(fewer)))
                    assert not is_held or {"{", "}"} & set(part.text), (name, part.id)


def test_a_sentence_is_never_cut_and_pieces_are_about_equal():
    sentences = [f"Dr. Lee fired pot number {n} in the U.S. last year." for n in range(10)]
    pieces = cut(" ".join(sentences), 45)
    assert all(piece.startswith("Dr.") and piece.endswith("year.") for piece in pieces)
    assert sorted(piece.count("Dr.") for piece in pieces) == [3, 3, 4]
    assert cut("One two three four five six seven.", 2) == ["One two three four five six seven."]


@pytest.mark.parametrize(
    "sentence",
    ["窑里的温度慢慢升高。", "窯の温度はゆっくり上がります。", "Печь медленно нагревается весь день. "],
)
def test_words_are_counted_in_any_script(sentence):
    assert 4 <= len(cut(sentence * 40, 50)) <= 8


def test_short_paragraphs_share_a_passage_and_full_ones_do_not():
    full = "The kiln is hot. " * 10
    assert len(cut("It is hot.\n\nIt is cold.\n\nIt is wet.", 100)) == 1
    assert len(cut(f"{full}\n\n{full}", 100)) == 2


def test_a_code_block_or_table_that_fits_is_whole_and_a_long_table_is_cut_between_rows(tmp_path):
    prose, code = "The kiln is hot. " * 4, "\n\n".join(f"step({n}). Next one" for n in range(6))
    rows = "\n".join(f"| Pot {n} | Red clay | Cone {n} |" for n in range(10))
    write_files(tmp_path, {"a.md": f"{prose}\n\n```py\n{code}\n```\n\n| A | B | C |\n|-|-|-|\n{rows}\n"})
    texts = [each.text for each in passages(tmp_path, passage_size=20)]
    assert code in texts
    tables = [text for text in texts if "Cone" in text]
    assert len(tables) > 2 and all(re.search(r"Cone \d$", text) for text in tables)
    assert sum("Cone" in each.text for each in passages(tmp_path, passage_size=70)) == 1


def test_a_word_table_is_kept_together(tmp_path):
    document = docx.Document()
    document.add_heading("Glazes", 1)
    document.add_heading("Recipes", 2)
    document.add_paragraph("Weigh it all. " * 3)
    for row in document.add_table(4, 2).rows:
        row.cells[0].text, row.cells[1].text = "Silica", "Thirty grams"
    document.save(tmp_path / "a.docx")
    found = passages(tmp_path, passage_size=12)
    assert [each.text.count("Silica") for each in found] == [0, 4]
    assert [each.fields for each in found] == [
        {"document": str(tmp_path / "a.docx"), "heading": ["Glazes", "Recipes"]}
    ] * 2


BOOK = (
    pdf_page((700, 24, "Pottery"), (650, 16, "Clay"), (600, 10, "Clay is dug. It is then left to")),
    pdf_page((700, 10, "weather for a year. Wedging comes next.")),
    pdf_page((700, 16, "Firing"), (650, 10, "Cones"), (600, 10, "A cone bends in the heat.")),
)


def test_a_pdf_is_cut_at_pages_but_not_inside_a_sentence(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_file(*BOOK))
    found = [(each.fields["page"], each.fields["heading"][-1], each.text) for each in passages(tmp_path)]
    assert found[-3:] == [
        (1, "Clay", found[-3][2]),
        (2, "Clay", "Wedging comes next."),
        (3, "Firing", "Firing\nCones\nA cone bends in the heat."),
    ]
    assert found[-3][2].endswith("left to weather for a year.")
    (hit,) = Corpus(tmp_path).search("wedging")
    assert (hit.page, hit.heading, hit.lines) == (2, ["Clay"], None)


def test_a_pdfs_bookmarks_give_its_headings(tmp_path):
    outline = (
        "/Outlines<</First<</Title(Firing)/Dest[9 0 R/Fit]/First<</Title(2.1 Cones)/Dest[9 0 R/Fit]>>>>>>"
    )
    data = pdf_file(*BOOK).replace(b"/Type/Catalog", b"/Type/Catalog" + outline.encode())
    assert len(list(pypdfium2.PdfDocument(data).get_toc())) == 2
    (tmp_path / "a.pdf").write_bytes(data)
    assert passages(tmp_path)[-1].fields["heading"] == ["Firing", "Cones"]


def test_each_slide_is_a_passage_and_hidden_ones_keep_their_numbers(tmp_path):
    deck = pptx.Presentation()
    for title in ("Clay", "Secret", "Firing"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, f"All about {title.lower()}"
        slide.element.set("show", "0" if title == "Secret" else "1")
    deck.save(saved := io.BytesIO())
    (tmp_path / "a.pptx").write_bytes(saved.getvalue())
    assert [(each.fields["page"], each.text) for each in passages(tmp_path)] == [
        (1, "Clay\nAll about clay"),
        (3, "Firing\nAll about firing"),
    ]


def test_a_passage_inherits_fields_and_a_field_may_be_named_as_a_citation_is(cli, tmp_path):
    write_files(
        tmp_path, {"a.csv": 'id,text,page,stars\nx,"One pot. Two pots.",cover,5\ny,Three pots.,back,1\n'}
    )
    asked = ["a.csv", "--passages", "--passage-size", 2, "--keep-field", "page", "--where", "stars>3"]
    found = cli("informativeness", *asked, "-f", "jsonl").records
    assert [(each["id"], each["source_page"], each.get("page")) for each in found] == [
        ("x#1", "cover", None),
        ("x#2", "cover", None),
    ]
    header, row, _ = cli("informativeness", *asked).stdout.splitlines()
    assert header.split("\t")[3:] == ["source_page", "document", "heading", "lines", "page"]
    assert row.split("\t")[3:] == ["cover", "x", "", "[1, 1]", ""]


def test_an_edit_renumbers_and_analyses_only_its_own_file(tmp_path):
    write_files(tmp_path, {"a.md": GUIDE, "b.md": GUIDE.replace("slowly", "evenly")})
    before = passages(tmp_path)
    write_files(tmp_path, {"a.md": GUIDE.replace("## Install", "## Safety\n\nWear gloves.\n\n## Install")})
    corpus = Corpus(tmp_path, passages=True)
    after = list(corpus.keywords())
    assert [(each.id, each.text) for each in after[5:]] == [(each.id, each.text) for each in before[4:]]
    assert corpus.ledger.analysed == 5
    assert after == passages(tmp_path, no_cache=True)


def test_a_document_with_more_passages_than_a_batch_takes(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.md": GUIDE, "b.md": GUIDE, "empty.md": ""})
    expected = passages(tmp_path, no_cache=True)
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 3)
    assert passages(tmp_path) == passages(tmp_path) == expected
    assert len(expected) == 9


@pytest.mark.parametrize(
    "command",
    ["keywords", "keywords --group-by document", "keywords --overall", "summarize", "similar", "duplicates",
     "topics --per-document", "informativeness", "tokens", "vectors", "tag --all", "search kiln",
     "report -o out.html", "stats build -o out.json"],
)  # fmt: skip
def test_every_command_takes_passages(cli, tmp_path, command):
    write_files(
        tmp_path / "in",
        {"a.md": GUIDE, "b.md": GUIDE.replace("Heat slowly", "Fire bricks crack").replace("raku", "clay")},
    )
    done = cli(*command.split(), "in", "--passages")
    assert done.returncode == 0, done.stderr
    written = done.stdout + "".join(path.read_text("utf-8") for path in tmp_path.glob("out.*"))
    expected = {
        "keywords --overall": "\t8\n",
        "keywords --group-by document": "in/b.md\t",
        "stats": '"documents": 8',
    }
    assert expected.get(command, expected.get(command.split()[0], "b.md#")) in written


def test_what_cannot_go_with_passages_is_refused(cli, posts):
    assert_refused(cli("keywords", "posts", "--passage-size", 50), "--passages")
    assert_refused(cli("keywords", "posts", "--passages", "--passage-size", 0), "--passage-size")
    assert_refused(cli("tag", "posts", "--passages", "--write"), "--passages")
    for call in (lambda: keywords("kiln", passages=True), lambda: Analyzer(passages=True)):
        with pytest.raises(TfidfError, match="Corpus"):
            call()


def test_a_size_in_the_settings_file_waits_for_the_option(cli, tmp_path):
    write_files(tmp_path, {"tfidf.toml": "passage-size = 2\n", "a.txt": "One pot. Two pots."})
    assert len(cli("keywords", "a.txt", "-f", "jsonl").records) == 1
    assert len(cli("keywords", "a.txt", "-f", "jsonl", "--passages").records) == 2


@pytest.mark.parametrize("line", ["Decompress a gzip stream.", "Opens a file.", "关闭一个文件。"])
def test_a_short_line_below_a_long_comment_is_cited(tmp_path, line):
    comment = "<!--\n" + "a stream of a file, 一个文件\n" * 30 + "-->"
    write_files(tmp_path, {"a.md": f"# Title\n\nText.\n\n## Class\n\n{comment}\n\n{line}\n"})
    assert passages(tmp_path)[-1].fields["lines"] == [5, 40]
