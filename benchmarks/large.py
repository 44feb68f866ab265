"""Time and memory on very large corpora and documents.

python benchmarks/large.py CORPUS.jsonl [keywords] [rows] [search] [similar] [large] [workers]

CORPUS.jsonl is 1 GB or more of real text, such as real_text.py makes.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import TFIDF, measure


class Bench:
    def __init__(self, corpus: Path, scratch: Path) -> None:
        self.corpus, self.scratch = corpus, scratch
        self.cache, self.input = scratch / "cache", scratch / "input.jsonl"

    def report(self, label: str, *arguments: str | Path, fresh: bool = False) -> None:
        if fresh:
            shutil.rmtree(self.cache, ignore_errors=True)
        cost = measure([*TFIDF, *arguments], self.cache)
        cached = sum(path.stat().st_size for path in self.cache.glob("*")) / 1e6
        print(f"| {label} | {cost.seconds:.1f} s | {cost.megabytes:.0f} MB | {cached:.0f} MB |", flush=True)

    def take_megabytes(self, megabytes: int) -> None:
        with self.corpus.open("rb") as lines, self.input.open("wb") as file:
            while file.tell() < megabytes * 1_000_000 and (line := lines.readline()):
                file.write(line)

    def take_rows(self, rows: int, characters: int) -> None:
        def pieces() -> Iterator[str]:
            with self.corpus.open(encoding="utf-8") as lines:
                for text in (json.loads(line)["text"] for line in lines):
                    yield from (text[at : at + characters] for at in range(0, len(text), characters))

        with self.input.open("w", encoding="utf-8") as file:
            for number, text in enumerate(islice(pieces(), rows)):
                print(json.dumps({"id": number, "text": text}, ensure_ascii=False), file=file)

    def keywords(self) -> None:
        self.take_megabytes(1000)
        self.report("keywords, 1 GB", "keywords", self.input, "-f", "jsonl", fresh=True)

    def rows(self) -> None:
        self.take_rows(1_000_000, 150)
        self.report(
            "keywords, a million rows of 150 characters", "keywords", self.input, "-f", "jsonl", fresh=True
        )

    def search(self) -> None:
        self.take_rows(100_000, 1000)
        query = ("search", "memory allocation failure", self.input)
        self.report("search, 100,000 documents of 1,000 characters", *query, fresh=True)
        self.report("then the same again", *query)

    def similar(self) -> None:
        self.take_rows(200_000, 1000)
        self.report("similar, 200,000 documents of 1,000 characters", "similar", self.input, fresh=True)
        self.report("then duplicates", "duplicates", self.input)

    def workers(self) -> None:
        for megabytes in (10, 100):
            self.take_megabytes(megabytes)
            self.report(f"keywords -j 16, {megabytes} MB", "keywords", self.input, "-j", "16", fresh=True)

    def large(self) -> None:
        self.take_megabytes(60)
        with self.input.open(encoding="utf-8") as lines:
            text = "\n\n".join(json.loads(line)["text"] for line in lines)
        latin, chinese = re.sub("[^A-Za-z]+", "", text), re.sub("[^\u4e00-\u9fff]+", "", text)
        for label, content, megabytes in (
            ("text", text, 5),
            ("text", text, 48),
            ("line of Latin letters", latin, 10),
            ("line of Chinese characters", chinese * (10_000_000 // (len(chinese) or 1)), 10),
        ):
            path = self.scratch / "large.txt"
            path.write_text(content.encode()[: megabytes * 1_000_000].decode(errors="ignore"), "utf-8")
            self.report(f"keywords, one {megabytes} MB {label}", "keywords", path, fresh=True)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        bench = Bench(Path(sys.argv[1]), Path(temporary))
        print("| run | time | peak memory | cache |\n| --- | --: | --: | --: |")
        for job in sys.argv[2:] or ("keywords", "rows", "search", "similar", "large", "workers"):
            getattr(bench, job)()
