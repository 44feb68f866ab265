"""How often the best passages hold an answer, and what a live index of 100,000 passages costs.

python benchmarks/passages.py EVAL_FOLDER [quality] [scale]
"""

import json
import os
import random
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import TFIDF, measure

from tfidf_cli import Corpus

SIZES = (100, 120, 130, 140, 150)
FILES, SECTIONS = 5_000, 20


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def quality(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    answered = import_module("score").answered
    print("| --passage-size |", *(f"{size} |" for size in SIZES))
    for name in ("en_xquad", "zh_xquad"):
        queries, figures = read(folder / "passages" / name / "queries.jsonl"), []
        for size in SIZES:
            corpus = Corpus(folder / "passages" / name / "corpus.jsonl", passages=True, passage_size=size)
            found = {query["id"]: [hit.text for hit in corpus.search(query["text"])] for query in queries}
            figures.append(answered(queries, found))
        print(f"| {name} |", *(f"{figure:.1f} |" for figure in figures), flush=True)


def write_manuals(folder: Path, target: Path) -> None:
    """Each section has a heading and one real paragraph. Half of the files are Chinese."""
    paragraphs: list[list[str]] = [[], []]
    for path in sorted([*folder.glob("tags/*.jsonl"), *folder.glob("keywords/*.jsonl")]):
        is_chinese = path.name.startswith("zh")
        shortest, longest = (80, 200) if is_chinese else (250, 700)
        lines = (line for row in read(path) for line in row.get("text", "").split("\n"))
        paragraphs[is_chinese] += (line for line in lines if shortest <= len(line) <= longest)
    chance = random.Random(0)
    for number in range(FILES):
        chosen = chance.sample(paragraphs[number % 2], SECTIONS)
        sections = (f"## Section {place}\n\n{text}\n" for place, text in enumerate(chosen, 1))
        path = target / f"{number // 100}" / f"{number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"# Manual {number}\n\n" + "\n".join(sections), "utf-8")


def timed(name: str, work: Callable[[], object]) -> None:
    started = time.perf_counter()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"| {name} | {time.perf_counter() - started:.3f} s | {peak:.0f} MB |", flush=True)


def scale(folder: Path) -> None:
    with TemporaryDirectory() as name, TemporaryDirectory() as cache:
        manuals = Path(name)
        write_manuals(folder, manuals)
        print(f"{sum(path.stat().st_size for path in manuals.rglob('*.md')) / 1e6:.0f} MB")
        for label in ("the command, with an empty cache", "again"):
            cost = measure([*TFIDF, "search", "--passages", "server 数据", manuals], Path(cache))
            print(f"| {label} | {cost.seconds:.1f} s | {cost.megabytes:.0f} MB |", flush=True)
        corpus = Corpus(manuals, passages=True, no_cache=True)
        timed("the library, on one core", lambda: corpus.search("server 数据"))
        print(corpus)
        timed("a query with its texts", lambda: [hit.text for hit in corpus.search("memory cache 网络")])
        timed("a refresh with no change", corpus.refresh)
        for number in (1234, 2345):
            with (manuals / f"{number // 100}" / f"{number}.md").open("a", encoding="utf-8") as file:
                file.write("\n## Zebras\n\nA zebra has stripes.\n")
            timed("a refresh after one edit", corpus.refresh)
            timed("the next query", lambda: [hit.text for hit in corpus.search("zebra memory")])
        timed("the first query with `where`", lambda: corpus.search("memory", where="folder=7"))
        timed("another with that field", lambda: corpus.search("memory", where="folder=8"))
        passage = str(manuals / "0" / "0.md#2")
        for label in ("the first", "another"):
            timed(f"{label} `keywords_of`", lambda: corpus.keywords_of(id=passage))
            timed(f"{label} `similar_to`", lambda: corpus.similar_to(passage))


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["TFIDF_CACHE_DIR"] = cache
        for job in sys.argv[2:] or ("quality", "scale"):
            {"quality": quality, "scale": scale}[job](Path(sys.argv[1]))
