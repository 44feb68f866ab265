import csv
import datetime
import io

import narwhals
import pyarrow
import pytest
from pyarrow import parquet
from samples import assert_refused, many_texts, write_rows

from tfidf_cli import Corpus, TfidfError, keywords, to_frame
from tfidf_cli.readers.rows import parquet as reader

TEXTS = many_texts(24)
ROWS = [{"id": f"r{n}", "text": TEXTS[n % 22], "stars": n % 3, "tags": ["kiln"] * (n % 2)} for n in range(24)]
JOBS = {
    "keywords": lambda corpus: corpus.keywords(),
    "keywords --explain": lambda corpus: corpus.keywords(explain=True),
    "search kiln": lambda corpus: corpus.search("kiln"),
    "similar": lambda corpus: corpus.similar(),
    "duplicates": lambda corpus: corpus.duplicates(),
    "summarize": lambda corpus: corpus.summaries(),
    "informativeness": lambda corpus: corpus.informativeness(),
    "tag": lambda corpus: corpus.tags(),
}
WITHOUT_FIELDS = {
    "keywords --overall": lambda corpus: corpus.themes(),
    "keywords --group-by stars": lambda corpus: corpus.groups(),
    "topics --group-by stars": lambda corpus: corpus.topics(),
    "tokens": lambda corpus: corpus.tokens(),
    "evaluate": lambda corpus: corpus.evaluate(),
}


def assert_same(frame, text):
    header, *rows = csv.reader(io.StringIO(text))
    frame = narwhals.from_native(frame)
    assert frame.columns == header and len(frame) == len(rows) > 0
    for own, row in zip(frame.rows(), rows, strict=True):
        for value, cell in zip(own, row, strict=True):
            if type(value) in (int, float):
                assert value == pytest.approx(float(cell), rel=1e-5)
            elif isinstance(value, str):
                assert value == cell


@pytest.mark.parametrize("passages", [False, True])
@pytest.mark.parametrize("command", JOBS)
def test_a_frame_has_the_columns_and_rows_of_the_csv(cli, tmp_path, command, passages):
    write_rows(tmp_path / "a.jsonl", ROWS)
    done = cli(*command.split(), "a.jsonl", "--keep-field", "stars", "-f", "csv", *["--passages"] * passages)
    results = JOBS[command](Corpus("a.jsonl", keep_fields="stars", passages=passages))
    assert_same(frame := to_frame(results, "polars"), done.stdout)
    assert frame["stars"].dtype.is_integer()


@pytest.mark.parametrize("command", WITHOUT_FIELDS)
def test_so_has_one_of_the_whole_corpus(cli, tmp_path, command):
    write_rows(tmp_path / "a.jsonl", ROWS)
    results = WITHOUT_FIELDS[command](Corpus("a.jsonl", group_by="stars"))
    assert_same(to_frame(results, "pyarrow"), cli(*command.split(), "a.jsonl", "-f", "csv").stdout)


def test_pandas_is_the_default_and_other_things_are_refused():
    assert to_frame(keywords("The kiln is hot.", 1)).loc[0, "term"] == "kiln"
    assert list(to_frame(Corpus(texts=["A pot."]).search("kiln")))[:3] == ["query_id", "rank", "id"]
    assert to_frame([]).empty
    for arguments in ((["kiln"],), ([], "excel")):
        with pytest.raises(TfidfError, match="to_frame"):
            to_frame(*arguments)


def test_a_field_of_mixed_types_becomes_text():
    rows = [{"text": "A kiln.", "note": value} for value in (1, "two", None, [3], 10**30)]
    frame = to_frame(Corpus(texts=rows, keep_fields="note").informativeness(), "pyarrow")
    assert frame["note"].to_pylist() == ["1", "two", None, "[3]", str(10**30)]


def test_parquet_gives_what_jsonl_does(cli, tmp_path):
    write_rows(tmp_path / "a.jsonl", ROWS)
    parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet", row_group_size=5)
    asked = ["--keep-field", "tags", "--where", "stars>0", "-f", "jsonl"]
    expected = cli("keywords", "a.jsonl", *asked).records
    assert cli("keywords", "a.parquet", *asked).records == expected != []
    assert cli("keywords", *asked, stdin=(tmp_path / "a.parquet").read_bytes()).records == expected


def test_parquet_with_dates_bytes_gaps_and_an_unusual_column(cli, tmp_path):
    columns = {
        "said": ["The old kiln is very hot today.", None],
        "day": [datetime.date(2024, 3, 1)] * 2,
        "raw": [b"ash"] * 2,
    }
    parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    done = cli("keywords", "a.parquet", "--keep-field", "day", "--keep-field", "raw", "-f", "jsonl")
    assert [(each["id"], each["day"], each["raw"], bool(each["keywords"])) for each in done.records] == [
        ("a.parquet:1", "2024-03-01", "ash", True),
        ("a.parquet:2", "2024-03-01", "ash", False),
    ]
    assert_refused(cli("keywords", "a.parquet", "--text-field", "body"), "body", "said")
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "a.parquet").read_bytes()[:-30])
    assert_refused(cli("keywords", "cut.parquet"), "corrupt")
    assert cli("keywords", stdin="PAR1 is a receptor.").returncode == 0


def test_parquet_is_written_and_is_not_read_back_as_documents(cli, posts):
    expected = cli("keywords", "posts", "-f", "csv").stdout
    for _ in ("new", "replaced"):
        assert cli("keywords", "posts", "-o", "posts/out.parquet").returncode == 0
        assert_same(parquet.read_table("posts/out.parquet"), expected)
    parquet.write_table(pyarrow.Table.from_pylist(ROWS), "posts/mine.parquet")
    assert_refused(cli("keywords", "posts", "-o", "posts/mine.parquet"), "may be a file of yours")


def test_without_pyarrow_the_message_says_how_to_get_it(cli, posts, monkeypatch):
    parquet.write_table(pyarrow.Table.from_pylist(ROWS), "a.parquet")
    monkeypatch.setattr(reader, "find_spec", lambda name: None)
    assert_refused(cli("keywords", "a.parquet"), "pip install pyarrow")
    assert_refused(cli("keywords", "posts", "-o", "b.parquet"), "pip install pyarrow")
