"""Times one library call for one abstract, beside the peers, and with large statistics and word lists.

    python benchmarks/calls.py EVAL

Each contender takes every abstract once, so it meets new words as a server would. They take turns of
twenty texts, and the figure is the mean processor time of a call. It needs `pip install yake yake-rust`.
"""

import json
import logging
import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import jieba.analyse
import yake
import yake_rust

import tfidf_cli

TOP_K, TURN, TIMED = 10, 20, 400
DICTIONARY_LINES = 10_000
POS = ("n", "nr", "ns", "nt", "nz", "vn", "v", "eng")
Call = Callable[[str], object]


def peers(language: str) -> dict[str, Call]:
    if language == "zh":
        return {
            "jieba": partial(jieba.analyse.extract_tags, topK=TOP_K),
            "jieba with POS": partial(jieba.analyse.extract_tags, topK=TOP_K, allowPOS=POS),
        }
    return {
        "yake-rust": partial(yake_rust.Yake(language="en").get_n_best, n=TOP_K),
        "YAKE": yake.KeywordExtractor(top=TOP_K).extract_keywords,
    }


def ours(corpus: Path, folder: Path) -> dict[str, Call]:
    """Their word lists differ, so that none finds words that another has looked up."""
    stats, dictionary = folder / "stats.json", folder / "dictionary.txt"
    statistics = tfidf_cli.Corpus(corpus, no_cache=True, stopwords=["_1"]).statistics()
    statistics.save(stats, replace=True)
    words = [line.split()[0] for line in statistics.idf_text().splitlines()]
    terms = (" ".join(random.Random(line).sample(words, 2)) for line in range(DICTIONARY_LINES))
    dictionary.write_text("\n".join(t if t.isascii() else t.replace(" ", "") for t in terms), "utf-8")
    time.sleep(0.1)  # a file that is still being written is not remembered
    with_stats = f"keywords(), statistics of {stats.stat().st_size / 1e6:.0f} MB"
    return {
        "Extractor": tfidf_cli.Extractor(stopwords=["_2"]).keywords,
        "keywords()": tfidf_cli.keywords,
        with_stats: partial(tfidf_cli.keywords, stats=stats, no_cache=True),
        f"keywords(), dictionary of {DICTIONARY_LINES:,}": partial(tfidf_cli.keywords, user_dict=dictionary),
        "Analyzer": tfidf_cli.Analyzer(stopwords=["_3"]),
    }


def milliseconds(calls: dict[str, Call], texts: list[str]) -> dict[str, float]:
    """The first turn loads word lists, and is not counted."""
    spent = dict.fromkeys(calls, 0.0)
    for first in range(0, len(texts), TURN):
        for name, call in calls.items():
            started = time.process_time()
            for text in texts[first : first + TURN]:
                call(text)
            spent[name] += (time.process_time() - started) * (first > 0)
    return {name: 1000 * seconds / (len(texts) - TURN) for name, seconds in spent.items()}


def main(data: Path) -> None:
    jieba.setLogLevel(logging.ERROR)
    print("| Abstract | Call | ms | Its time / Extractor's |\n| --- | --- | --: | --: |")
    for language in ("zh", "en"):
        lines = (data / "keywords" / f"{language}_abstracts.jsonl").read_text("utf-8").splitlines()
        texts = [f"{row['title']}.\n{row['text']}" for row in map(json.loads, lines[: TURN + TIMED])]
        with tempfile.TemporaryDirectory() as folder:
            others = peers(language)
            costs = milliseconds(ours(data / "speed" / f"{language}.jsonl", Path(folder)) | others, texts)
        for name, cost in costs.items():
            ratio = f"{cost / costs['Extractor']:.2f}" if name in others else ""
            print(f"| {language} | {name} | {cost:.2f} | {ratio} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
