"""Input that could be misread without a word: damaged text, mixed scripts, a code fence."""

import pytest
from samples import POSTS, assert_refused, jsonl

from tfidf_cli import TfidfError
from tfidf_cli.readers.decoding import decode

ENGLISH = "The kiln fires the glaze on each pot in the workshop. "


def test_utf8_with_a_lost_or_stray_byte_is_refused():
    data = POSTS["tea.txt"].encode()
    for place in (place for place, byte in enumerate(data) if byte > 127):
        for damaged in (data[:place] + data[place + 1 :], data[:place] + b"\xe9" + data[place:]):
            with pytest.raises(TfidfError, match="--encoding"):
                decode(damaged, None)


def test_one_damaged_row_does_not_cost_the_others(cli):
    rows = jsonl([{"text": "绿茶的茶叶"}, {"text": "铁路的车站"}, {"text": "森林的河流"}]).encode()
    done = cli("keywords", "-f", "jsonl", stdin=rows.replace("铁".encode(), "铁".encode()[:2]))
    assert_refused(done, "-:2", "--encoding")
    assert [record["id"] for record in done.records] == ["-:1", "-:3"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_chinese_after_an_english_start_is_read(encoding):
    text = ENGLISH * 10 + POSTS["tea.txt"]
    assert decode(text.encode(encoding), None) == text


@pytest.mark.parametrize("word", ["kiln", "绿茶"])
def test_text_in_terminal_colours_is_not_taken_for_binary(cli, word):
    assert cli("keywords", stdin=f"\x1b[31m{word}\x1b[0m\n") == cli("keywords", stdin=f"{word}\n")


@pytest.mark.parametrize(
    "text",
    [
        "Il a dit «\xa0un café\xa0» à l’hôtel, où l’été est doux.",
        "A informação e a ação são úteis à população.",
        "Er sagte „groß“ und ging über die Straße.",
        ENGLISH + "It’s “hot” — naïve potters… wait.",
    ],
)
def test_western_text_is_still_read(text):
    assert decode(text.encode("cp1252"), None) == text


@pytest.mark.parametrize(
    "fence", ["```json\n{}```\n", "\n```\r\n{}```", "~~~ json\n{}~~~\n\n", "```json\n{}"]
)
@pytest.mark.parametrize("inside", ['{"id": "a", "text": "A kiln."}\n', "id,text\na,A kiln.\n", "A kiln.\n"])
def test_a_code_fence_around_all_of_stdin_is_only_a_wrapper(cli, fence, inside):
    done = cli("keywords", stdin=fence.format(inside))
    assert done == cli("keywords", stdin=inside) and "kiln" in done.stdout


def test_a_code_block_before_prose_is_still_left_out(cli):
    done = cli("keywords", stdin="```\nanvil = 1\n```\n\nA kiln.\n\n```\nanvil = 2\n```\n")
    assert "kiln" in done.stdout and "anvil" not in done.stdout


@pytest.mark.parametrize(
    "text", ["A kiln, a bowl.", POSTS["kiln.txt"], POSTS["glaze.md"], POSTS["tea.txt"]], ids=range(4)
)
def test_prose_on_stdin_is_read_despite_a_field_option(cli, text):
    assert cli("keywords", "--text-field", "blurb", stdin=text) == cli("keywords", stdin=text)


@pytest.mark.parametrize(
    "text", ["sku,blrub\na,A kiln.\n", "blrub\nA kiln.\n", "Sales\n\nsku,blrub\na,A kiln.\n"]
)
def test_a_table_on_stdin_without_the_field_is_still_refused(cli, text):
    assert_refused(cli("keywords", "--text-field", "blurb", stdin=text), "blurb")
