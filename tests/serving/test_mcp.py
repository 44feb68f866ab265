import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from samples import assert_refused, write_files

from tfidf_cli import Corpus, TfidfError
from tfidf_cli.serving.tools import PIECE_CHARACTERS, Tools

FILES = {
    "docs/guide.md": "# Guide\n\n## Firing\n\nThe kiln must heat slowly.\n\n"
    "## Glazing\n\n```sh\nmix --ash\n```\n",
    "docs/notes.md": "---\ndraft: false\n---\nA cold kiln will not heat the pots.\n",
    "docs/draft.md": "---\ndraft: true\n---\nA zebra kiln.\n",
    "docs/private/pay.md": "A zebra kiln.\n",
    "docs/broken.pdf": "%PDF-1.4 broken",
    "secret.md": "A zebra kiln.\n",
}


def test_a_client_searches_reads_and_sees_a_change(tmp_path, cache_dir):
    write_files(tmp_path, FILES)
    arguments = ["-m", "tfidf_cli", "mcp", "docs", "--exclude", "private/*", "--where", "draft!=true"]
    server = StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path, env=dict(os.environ))

    async def session():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else json.loads(result.content[0].text)

            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["search", "read", "keywords", "similar"]
            assert all(tool.annotations.read_only_hint and tool.description for tool in tools)

            (hit,) = (await call("search", query="mix"))["hits"]
            assert hit | {"score": 0} == {
                "id": "docs/guide.md#2",
                "score": 0,
                "document": "docs/guide.md",
                "heading": ["Guide", "Glazing"],
                "lines": [7, 10],
                "text": "Glazing\nmix --ash",
            }
            assert (await call("read", id=hit["id"]))["text"] == hit["text"]
            assert (await call("read", id="docs/guide.md"))["lines"] == [1, 10]
            terms = [each["term"] for each in (await call("keywords", id="docs/guide.md"))["keywords"]]
            assert "kiln" in terms and "mix" not in terms
            assert (await call("keywords", text="向量数据库很快。"))["keywords"][0]["term"] == "向量数据库"
            assert (await call("similar", id="docs/guide.md"))["similar"][0]["id"] == "docs/notes.md#1"

            assert (await call("search", query="zebra"))["hits"] == []
            outside = ["../secret", "docs/../secret.md", str(tmp_path / "secret.md"), "docs/guide.md#9"]
            for name in (*outside, "docs/draft.md", "docs/draft.md#1", "docs/private/pay.md"):
                for tool in ("read", "keywords", "similar"):
                    assert "no document has the id" in await call(tool, id=name)
            for tool, arguments, cause in (
                ("search", {"query": " "}, "empty"),
                ("search", {}, "query"),
                ("search", {"query": "kiln", "top_k": 10**6}, "top_k"),
                ("search", {"query": "kiln", "where": ["colour=red"]}, "colour"),
                ("read", {"id": "docs/guide.md", "offset": -1}, "offset"),
                ("keywords", {}, "either"),
                ("delete", {}, "delete"),
            ):
                assert cause in await call(tool, **arguments)

            write_files(tmp_path, {"docs/new.md": "A zebra."})
            (tmp_path / "docs/notes.md").unlink()
            await asyncio.sleep(1.1)
            assert [each["id"] for each in (await call("search", query="zebra cold"))["hits"]] == [
                "docs/new.md#1"
            ]

    asyncio.run(asyncio.wait_for(session(), 100))
    assert not list(cache_dir.glob("*.tfidf-cache"))
    names = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    assert names == FILES.keys() - {"docs/notes.md"} | {"docs/new.md"}


def test_a_long_document_is_read_in_pieces_that_make_up_its_text(tmp_path):
    lines = [f"Pot number {n} was fired in the old kiln." for n in range(900)]
    path = str(write_files(tmp_path, {"a.md": "\n\n".join(lines)}) / "a.md")
    tools, pieces, offset = Tools(Corpus(path, passages=True)), [], 0
    while offset is not None:
        pieces.append(piece := tools.read(path, offset))
        offset = piece.get("next_offset")
    assert "".join(piece["text"] for piece in pieces).split("\n") == lines
    assert len(pieces) > 3 and all(len(piece["text"]) <= PIECE_CHARACTERS for piece in pieces)
    assert (
        pieces[1]["lines"][0]
        <= 2 * lines.index(pieces[1]["text"].split("\n")[0]) + 1
        < pieces[1]["lines"][1]
        < 1000
    )


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(TfidfError, match="longer"):
        Tools(Corpus(texts=["A kiln."])).keywords(text="a " * 600_000)


def test_the_command_says_what_is_missing(cli, posts, monkeypatch):
    assert_refused(cli("mcp"), "stdin carries the protocol")
    assert_refused(cli("mcp", "nowhere"), "nowhere")
    monkeypatch.delitem(sys.modules, "tfidf_cli.serving.server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.server", None)
    assert_refused(cli("mcp", "posts"), "pip install 'tfidf-cli[mcp]'")
