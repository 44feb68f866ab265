"""Topics that a user saves, edits and applies."""

import csv
import io
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from samples import assert_refused, write_files, write_rows
from topic_samples import CHINESE, ENGLISH, complaints

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.topics import sorting

VERSION_1 = Path(__file__).parents[1] / "data" / "topics-v1.toml"


def kinds(topic):
    return Counter(name.partition("-")[0] for name in topic.ids)


@pytest.fixture
def rows(cli):
    write_rows(Path("rows.jsonl"), complaints())


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_a_saved_file_puts_the_documents_where_they_were(tmp_path, language):
    corpus = Corpus(texts=complaints(language))
    (found := corpus.topics()).save(tmp_path / "a.toml")
    assert tomllib.loads((tmp_path / "a.toml").read_text("utf-8"))["version"] == 1
    again = corpus.topics(from_file=tmp_path / "a.toml")
    assert [(t.number, t.name, t.ids) for t in again] == [(t.number, t.name, t.ids) for t in found]


def test_a_file_of_version_1_opens():
    assert [kinds(topic) for topic in Corpus(texts=complaints()).topics(from_file=VERSION_1)] == [
        {"late": 60},
        {"power": 40},
        {"money": 20},
    ]


@pytest.mark.parametrize(
    ("language", "words"),
    [(ENGLISH, ["Couriers", "charger", "invoices"]), (CHINESE, ["包裹", "充電器", "发票"])],
)
@pytest.mark.parametrize("sample", [10_000, 60])
def test_documents_without_the_words_are_inferred(monkeypatch, language, words, sample):
    monkeypatch.setattr(sorting, "_SAMPLE", sample)
    given = {"Money": [words[2]], "Late": [words[0]], "Power": [words[1]]}
    found = Corpus(texts=complaints(language)).topics(from_file=given)
    assert [(t.number, t.name, kinds(t)) for t in found] == [
        (2, "Late", {"late": 60}),
        (3, "Power", {"power": 40}),
        (1, "Money", {"money": 20}),
    ]
    texts = {row["id"]: row["text"] for row in complaints(language)}
    word = "courier" if language is ENGLISH else "包裹"
    assert all((member.basis == "words") == (word in texts[member.id]) for member in found[0].members)
    assert 0 < found[0].with_words == 60 - found[0].inferred < 60


@pytest.mark.parametrize("given", [{"Late": ["courier"], "Power": ["charger"]}, {"Late": ["delivery"]}])
def test_a_subject_that_the_file_lacks_has_no_topic_and_its_keywords_show_it(given):
    *_, rest = Corpus(texts=complaints()).topics(from_file=given)
    assert (rest.name, kinds(rest)["money"], kinds(rest)["late"]) == ("(no topic)", 20, 0)
    assert "refund" in [keyword.term for keyword in rest.keywords]


def test_a_second_topic_and_a_word_that_matches_nothing(cli):
    both = {"id": "both", "text": "The battery charger came with no refund and no invoice."}
    write_rows(Path("rows.jsonl"), [*complaints(), both])
    tables = [
        ("Power", '"battery", "zeppelin"'),
        ("Money", '"refund"'),
        ("Blimps", '"blimp"'),
        ("Money", '"delivery"'),
    ]
    Path("a.toml").write_text(
        "".join(f'[[topic]]\r\nname = "{name}"\r\nwords = [{own}]\r\n' for name, own in tables),
        "utf-16",
        newline="",
    )
    done = cli("topics", "rows.jsonl", "--from", "a.toml", "--per-document", "-f", "csv")
    placed = {row["id"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
    assert {placed["both"]["name"], placed["both"]["second_topic"]} == {"Power", "Money"}
    assert [name for name, row in placed.items() if row["second_topic"]] == ["both"]
    assert placed["late-0"]["name"] == placed["money-0"]["name"] == "Money"
    assert done.returncode == 0 and "'Power': 'zeppelin'" in done.stderr and "'blimp'" in done.stderr
    last = cli("topics", "rows.jsonl", "--from", "a.toml", "-f", "jsonl").records[-1]
    assert (last["name"], last["documents"], last["with_words"]) == ("Blimps", 0, 0)


@pytest.mark.parametrize("texts", [["A kiln."], ["A kiln.", "An anvil.", ""], ["A hot kiln.", "A hot kiln."]])
def test_even_one_document_is_sorted_by_its_words(texts):
    first = Corpus(texts=texts).topics(from_file={"Kilns": ["kiln"], "Hives": ["hive"]})[0]
    assert (first.name, first.documents) == ("Kilns", sum("kiln" in text for text in texts))


SOUND = '[[topic]]\nname = "A"\nwords = ["a"]\n\n'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (SOUND + "[[topic]]\nname = “B”\n", 6, "quotation marks"),
        (SOUND + '[[topic]]\nname = "B"\nwords = ["b"\n', 7, "TOML"),
        (SOUND + '[[topic]]\nname = "B"\nword = ["b"]\n', 7, "'word'"),
        (SOUND + '[[topic]]\nname = "B"\nwords = "b, c"\n', 7, "a list"),
        (SOUND + '[[topic]]\nname = "B"\nwords = ["b", " "]\n', 7, "no word"),
        (SOUND + '[[topic]]\nwords = ["b"]\n', 5, "name"),
        (SOUND + '[[topics]]\nname = "B"\n', 5, "[[topic]]"),
        ('[topic]\nname = "A"\n', 1, "[[topic]]"),
        ("# Mine\nversion = 2\n" + SOUND, 2, "upgrade"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(cli, rows, text, line, cause):
    write_files(Path(), {"a.toml": text})
    assert_refused(cli("topics", "rows.jsonl", "--from", "a.toml"), f"a.toml:{line}:", cause)


def test_save_replaces_only_a_file_that_nobody_has_edited(cli, rows):
    for count in (2, 3):
        assert cli("topics", "rows.jsonl", "--topics", count, "--save", "a.toml").returncode == 0
        assert Path("a.toml").read_text().count("[[topic]]") == count
    Path("a.toml").write_text(
        edited := Path("a.toml").read_text().replace('name = "battery', 'name = "Power')
    )
    for name in ("a.toml", "rows.jsonl"):
        assert_refused(cli("topics", "rows.jsonl", "--save", name), "edited")
    assert_refused(cli("topics", "rows.jsonl", "--from", "a.toml", "-o", "a.toml"), "input")
    assert_refused(cli("topics", "rows.jsonl", "--from", "a.toml", "--topics", 2), "--from")
    assert Path("a.toml").read_text() == edited
    with pytest.raises(TfidfError, match="a list"):
        Corpus("rows.jsonl").topics(from_file={"A": "battery"})
