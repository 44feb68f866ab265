"""A file that may be the user's is read, and -o never replaces it."""

from pathlib import Path

import pytest
from samples import POSTS, assert_refused, many_rows, write_files, write_rows

from tfidf_cli.readers import ReadOptions, own_files

LOOKALIKES = {
    "letters.csv": "group,id,score,text\na,1,5,A kiln.\na,2,5,A bowl.\n",
    "stars.csv": "group,id,score,text\n1,1,5,A kiln.\n1,2,5,A bowl.\n",
    "shares.tsv": "group\tid\tscore\ttext\n1\ta\t0.9\tA kiln.\n1\tb\t0.7\tA bowl.\n",
    "unfinished.csv": "group,id,score,text\n1,1,1,A kiln.",
    "ranked.csv": "id,rank,text\n1,1,A kiln.\n",
    "sentences.csv": "id,rank,sentence,text\na,7,One.,A kiln.\n",
    "essays.csv": "id,score,words,text\na,0.5,2,A kiln.\n",
    "forum.csv": "id,topic,name,score,text\na,1,Ann,1,A kiln.\nb,1,Bo,1,A bowl.\n",
    "passages.csv": "query_id,rank,id,score,text\n1,1,a,0.5,A kiln.\n",
    "untagged.jsonl": '{"id": "a", "title": "Kilns", "keywords": [], "text": "A kiln."}\n',
    "tagged.jsonl": '{"id": "a", "title": "Kilns", "keywords": ["kiln"], "text": "A kiln."}\n',
    "scored.json": '[{"id": "a", "title": "", "keywords": [{"term": "a", "score": 1}], "text": "A kiln."}]',
    "split.jsonl": '{"id": "a", "sentences": ["A kiln."], "text": "A kiln."}\n',
    "long.jsonl": '{"id": "a", "sentences": ["%s"], "text": "A kiln."}\n' % ("Hot. " * 2000),
    "embedded.jsonl": '{"id": "a", "vector": [0.5], "text": "A kiln."}\n',
    "k.jsonl": '{"k": 5, "text": "A kiln."}\n',
    "columns.txt": "Name  Term\n\nA kiln.",
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_file_that_looks_like_a_result_is_read_and_kept(cli, name):
    write_files(Path("d"), {name: LOOKALIKES[name], "other.txt": "An anvil."})
    assert f"d/{name}" not in cli("keywords", "d").stderr
    assert "kiln" in cli("keywords", "d").stdout
    for inputs in ("d", "d/other.txt"):
        assert_refused(cli("keywords", inputs, "-o", f"d/{name}"), name, "another name")
    assert Path("d", name).read_text() == LOOKALIKES[name]


@pytest.mark.parametrize("pattern", ["posts/*.txt", "posts/*", "*", "site/*/index.md"])
def test_a_forgotten_output_name_does_not_cost_the_first_document(cli, posts, pattern):
    write_files(Path(), {"notes.txt": "Mine.", **{f"site/{name}/index.md": "A kiln." for name in "abc"}})
    first, *others = sorted(Path().glob(pattern))
    before = first.read_bytes()
    assert_refused(cli("keywords", "-o", first, *others), first.name, "another name")
    assert first.read_bytes() == before


def test_an_empty_file_or_one_far_from_the_inputs_is_replaced(cli, posts):
    write_files(Path(), {"posts/empty.tsv": "", "results/old.tsv": "anything"})
    for target in ("posts/empty.tsv", "results/old.tsv"):
        assert cli("keywords", "posts", "-o", target).returncode == 0
        assert Path(target).read_text("utf-8").startswith("id\trank")


@pytest.mark.parametrize(
    "command",
    [
        "keywords",
        "summarize",
        "informativeness",
        "topics --per-document",
        "similar",
        "duplicates",
        "tag",
        "search zzz",
    ],
)
def test_a_result_that_carries_the_text_is_not_read_back(cli, command):
    Path("d").mkdir()
    write_rows(Path("d/rows.jsonl"), [{"text": text} for text in [*POSTS.values(), POSTS["tea.txt"]]])
    before = cli("keywords", "d").stdout
    for name in ("a.json", "a.jsonl", "a.csv", "a.tsv", "a.xlsx"):
        assert cli(*command.split(), "d", "--keep-field", "text", "-o", f"d/{name}").returncode < 2
    Path("d/piped.jsonl").write_text(
        cli(*command.split(), "d", "--keep-field", "text", "-f", "jsonl").stdout, "utf-8"
    )
    assert cli("vectors", "d", "--keep-field", "text", "-o", "d/vectors.jsonl").returncode == 0
    done = cli("keywords", "d")
    assert (done.stdout, done.returncode) == (before, 0)


@pytest.mark.parametrize("command", ["keywords", "tokens", "summarize", "duplicates", "similar", "vectors"])
@pytest.mark.parametrize("extension", ["json", "csv"])
def test_a_result_is_known_wherever_its_head_ends(cli, monkeypatch, command, extension):
    write_rows(Path("rows.jsonl"), many_rows(8, sentences=12) * 2)
    extension = "jsonl" if command == "vectors" else extension
    cli(command, "rows.jsonl", "-o", f"out.{extension}")
    result = Path(f"out.{extension}").read_bytes()
    for size in range(250, min(len(result), 2000), 13):
        monkeypatch.setattr(own_files, "HEAD_BYTES", size)
        assert own_files.written_by_tfidf(result[:size], ReadOptions()), result[:size]
