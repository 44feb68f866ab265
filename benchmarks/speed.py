"""Speed beside the fastest peers: whole processes, ours and the peer's in turn, medians.

python benchmarks/speed.py EVAL_FOLDER [ROUNDS] [--large CORPUS.jsonl]

The peers are the PyPI packages jieba-fast-dat, rapid-textrank, yake-rust, scikit-learn and jieba. The 100 MB
are the start of CORPUS.jsonl (see real_text.py); without it, they are five turns of the two 10 MB sets.
"""

import argparse
import json
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import TFIDF, Cost, measure, size_of

NAMES = {"zh": "Chinese", "en": "English"}
PEERS = {"zh": ("jieba-fast-dat",), "en": ("sklearn", "rapid-textrank", "yake-rust")}
LARGE_BYTES = 100_000_000


def rows_of(corpus: Path) -> list[dict[str, str]]:
    with corpus.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def text_of(row: dict[str, str]) -> str:
    return f"{row.get('title', '')}\n\n{row['text']}".strip()


class Bench:
    def __init__(self, evaluation: Path, rounds: int, scratch: Path) -> None:
        self.evaluation, self.rounds, self.scratch, self.cache = (
            evaluation,
            rounds,
            scratch,
            scratch / "cache",
        )
        self.corpora = {language: evaluation / "speed" / f"{language}.jsonl" for language in PEERS}
        self.pairs: dict[tuple[str, str], list[tuple[Cost, Cost]]] = defaultdict(list)
        self.sizes: list[str] = []

    def ours(self, *arguments: str | Path, fresh: bool = True, stdin: bytes = b"") -> Cost:
        if fresh:
            shutil.rmtree(self.cache, ignore_errors=True)
        return measure([*TFIDF, "keywords", "-f", "jsonl", *arguments], self.cache, stdin)

    def peer(self, name: str, corpus: Path) -> Cost:
        return measure([sys.executable, self.evaluation / "peers.py", name, corpus], self.cache)

    def against_peers(self, language: str) -> None:
        corpus, work = self.corpora[language], f"{NAMES[language]}, 10 MB"
        for _ in range(self.rounds):
            for name in PEERS[language]:
                self.pairs[work, name].append((self.ours(corpus, "--no-cache"), self.peer(name, corpus)))
            uncached = self.pairs[work, PEERS[language][0]][-1][0]
            self.pairs[f"{work}, filling the cache", "`--no-cache`"].append((self.ours(corpus), uncached))
        self.note_cache_size(work, corpus)

    def note_cache_size(self, work: str, corpus: Path) -> None:
        """Of the run that has just ended."""
        text, alone = sum(len(text_of(row).encode()) for row in rows_of(corpus)), size_of(self.cache)
        measure([*TFIDF, "search", "memory", corpus], self.cache)
        self.sizes.append(f"| {work} | {alone / text:.2f} | {size_of(self.cache) / text:.2f} |")

    def start_up(self) -> None:
        short, row = self.scratch / "short.jsonl", rows_of(self.corpora["zh"])[0]
        short.write_text(json.dumps(row))
        for _ in range(2 * self.rounds):
            for name in ("jieba", "jieba-fast-dat"):
                pair = self.ours(stdin=text_of(row).encode()), self.peer(name, short)
                self.pairs["One short Chinese document on stdin", name].append(pair)

    def second_run(self, language: str) -> None:
        folder, work = self.scratch / language, f"The {NAMES[language]} as a folder"
        folder.mkdir()
        for number, row in enumerate(rows_of(self.corpora[language])):
            (folder / f"{number:05}.txt").write_text(text_of(row), "utf-8")
        for number in range(self.rounds):
            first = self.ours(folder)
            self.pairs[f"{work}, again", "the first run"].append((self.ours(folder, fresh=False), first))
            with (folder / f"{number:05}.txt").open("a", encoding="utf-8") as file:
                file.write("\n\nOne more line.")
            changed = self.ours(folder, fresh=False)
            self.pairs[f"{work}, with one file changed", "the first run"].append((changed, first))

    def large(self, source: Path | None) -> None:
        corpus = self.scratch / "large.jsonl"
        with corpus.open("wb") as file:
            if source:
                with source.open("rb") as lines:
                    file.writelines(lines.readlines(LARGE_BYTES))
            else:
                rows = [row for each in self.corpora.values() for row in rows_of(each)]
                for turn in range(5):  # a copy would be analysed only once
                    changed = (row | {"text": f"{row['text']} {turn}"} for row in rows)
                    file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n".encode() for row in changed)
        self.pairs["100 MB", "`-j 1`"].append((self.ours(corpus), self.ours(corpus, "-j", "1")))
        self.note_cache_size("100 MB", corpus)

    def print(self) -> None:
        def summary(costs: tuple[Cost, ...]) -> tuple[float, str]:
            seconds = median(cost.seconds for cost in costs)
            return seconds, f"{seconds:.2f} s, {max(cost.megabytes for cost in costs):.0f} MB"

        print("| Work | tfidf | Processor time | Parent's share | Against | Its cost | Times faster |")
        print("| --- | --: | --: | --: | --- | --: | --: |")
        for (work, name), pairs in self.pairs.items():
            ours, theirs = zip(*pairs, strict=True)
            (own, own_text), (other, other_text) = summary(ours), summary(theirs)
            used = f"{median(cost.processor_seconds for cost in ours):.2f} s"
            share = f"{median(cost.parent_share for cost in ours):.0%}"
            print(f"| {work} | {own_text} | {used} | {share} | {name} | {other_text} | {other / own:.1f} |")
        print("\n| Text | The cache, in times the text | With the search index |\n| --- | --: | --: |")
        print(*self.sizes, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("rounds", type=int, nargs="?", default=3)
    parser.add_argument("--large", type=Path)
    given = parser.parse_args()
    with TemporaryDirectory() as temporary:
        bench = Bench(given.evaluation, given.rounds, Path(temporary))
        bench.ours(*bench.corpora.values())  # This builds the lexicons, if the machine has none yet.
        for language in PEERS:
            bench.against_peers(language)
        bench.large(given.large)
        bench.start_up()
        for language in PEERS:
            bench.second_run(language)
        bench.print()


if __name__ == "__main__":
    main()
