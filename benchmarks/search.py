"""Search quality (nDCG@10), and the processor time of one library query beside bm25s.

python benchmarks/search.py EVAL_FOLDER [quality] [speed]
"""

import json
import logging
import math
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from tfidf_cli import Corpus
from tfidf_cli.analysis.sentences import sentence_spans

K = 10
REPEATS = 5
Rows = list[dict]
Queries = list[tuple[str, dict[str, int]]]  # each with the grades of documents


def read(path: Path) -> Rows:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def judged(folder: Path) -> tuple[Rows, Queries]:
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for query, document, grade in map(str.split, (folder / "qrels.tsv").read_text("utf-8").splitlines()):
        grades[query][document] = int(grade)
    queries = [(row["text"], grades[row["id"]]) for row in read(folder / "queries.jsonl")]
    return read(folder / "corpus.jsonl"), [query for query in queries if any(query[1].values())]


def sets(folder: Path) -> Iterator[tuple[str, Rows, Queries]]:
    for name in ("en_cranfield", "zh_wiki"):
        rows, queries = judged(folder / "search" / name)
        yield name, rows, queries
        # Each sentence keeps its document's id, and the first hit with an id takes its grade.
        sentences = [
            {"id": r["id"], "text": r["text"][a:b]} for r in rows for a, b in sentence_spans(r["text"])
        ]
        yield f"{name}, in sentences", sentences, queries
    for name in (
        "keywords/en_abstracts",
        "keywords/zh_abstracts",
        "keywords/en_kdd",
        "tags/zh_cosx",
        "tags/en_18f",
    ):
        rows = [row for row in read(folder / f"{name}.jsonl") if row.get("title")]
        queries = [(row["title"], {str(row["id"]): 1}) for row in rows[:500]]
        if queries:
            yield f"{name}, by title", [{"id": row["id"], "text": row["text"]} for row in rows], queries


def ndcg(ids: list[str], grades: dict[str, int]) -> float:
    def dcg(gains: list[int]) -> float:
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:K]))

    gains = [grades.get(each, 0) * (each not in ids[:rank]) for rank, each in enumerate(ids)]
    return dcg(gains) / dcg(sorted(grades.values(), reverse=True))


def quality(folder: Path) -> None:
    print("| set | bm25 | hybrid |")
    for name, rows, queries in sets(folder):
        corpus = Corpus(texts=rows)
        figures = (
            mean(
                ndcg([hit.id for hit in corpus.search(text, K, scoring=scoring)], grades)
                for text, grades in queries
            )
            for scoring in ("bm25", "hybrid")
        )
        print(f"| {name} |", *(f"{100 * figure:.2f} |" for figure in figures), flush=True)


def peer(rows: Rows, chinese: bool) -> Callable[[str], object]:
    """bm25s as its documentation uses it, with jieba for Chinese."""
    import bm25s
    import jieba
    import Stemmer

    jieba.setLogLevel(logging.ERROR)
    stemmer = Stemmer.Stemmer("english")

    def tokens(texts: list[str]) -> object:
        if chinese:
            return [jieba.lcut(text) for text in texts]
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    index = bm25s.BM25()
    index.index(tokens([f"{row.get('title', '')} {row['text']}" for row in rows]), show_progress=False)
    return lambda query: index.retrieve(tokens([query]), k=K, show_progress=False)


def ours(path: Path) -> Callable[[str], object]:
    corpus = Corpus(path)
    return lambda query: [(hit.id, hit.score) for hit in corpus.search(query, K)]


def milliseconds(search: Callable[[str], object], queries: list[str]) -> float:
    started = time.process_time()
    for query in queries:
        search(query)
    return 1000 * (time.process_time() - started) / len(queries)


def speed(folder: Path) -> None:
    """Ours opens its index from the cache. In the first pass it has yet to read the queries' terms."""
    print("| ms a query | first pass | later passes | bm25s |")
    for name in ("en_cranfield", "zh_wiki"):
        rows, graded = judged(folder / "search" / name)
        queries, theirs, times = [text for text, _ in graded], peer(rows, name.startswith("zh")), []
        for _ in range(REPEATS):
            search = ours(folder / "search" / name / "corpus.jsonl")
            search(queries[0])
            times.append([milliseconds(each, queries) for each in (search, search, theirs)])
        print(f"| {name} |", *(f"{median(column):.2f} |" for column in zip(*times, strict=True)), flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["TFIDF_CACHE_DIR"] = cache
        for job in sys.argv[2:] or ("quality", "speed"):
            {"quality": quality, "speed": speed}[job](Path(sys.argv[1]))
