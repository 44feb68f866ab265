"""Speed beside the peers: whole processes, ours and the peer's in turn, medians.

python benchmarks/speed.py EVAL_FOLDER [ROUNDS]
"""

import json
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import TFIDF, Cost, measure

PEERS = {"zh": ("jieba", "jieba-pos"), "en": ("sklearn-phrases", "yake")}
SEGMENT_ONLY = """
import json, sys, rjieba
for line in open(sys.argv[1], encoding="utf-8"):
    rjieba.tag(json.loads(line)["text"])
"""


def as_folder(corpus: Path, folder: Path) -> Path:
    folder.mkdir()
    with corpus.open(encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, lines)):
            (folder / f"{number:05}.txt").write_text(f"{row['title']}\n\n{row['text']}".strip(), "utf-8")
    return folder


def main(evaluation: Path, rounds: int, scratch: Path) -> None:
    cache, peers = scratch / "cache", [sys.executable, evaluation / "peers.py"]
    costs: dict[tuple[str, str], list[Cost]] = defaultdict(list)

    def ours(*paths: Path, fresh: bool = True, stdin: bytes = b"") -> Cost:
        if fresh:
            shutil.rmtree(cache, ignore_errors=True)
        return measure([*TFIDF, "keywords", "-f", "jsonl", *paths], cache, stdin)

    for language, names in PEERS.items():
        corpus = evaluation / "speed" / f"{language}.jsonl"
        folder = as_folder(corpus, scratch / language)
        for number in range(rounds):
            for name in names:
                costs[f"{language}, 10 MB", "tfidf"].append(ours(corpus))
                costs[f"{language}, 10 MB", name].append(measure([*peers, name, corpus], cache))
            if language == "zh":
                floor = measure([sys.executable, "-c", SEGMENT_ONLY, corpus], cache)
                costs["zh, 10 MB", "rjieba.tag alone"].append(floor)
            first, unchanged = ours(folder), ours(folder, fresh=False)
            with (folder / f"{number:05}.txt").open("a", encoding="utf-8") as file:
                file.write("\n\nOne more line.")
            for work, again in (("unchanged", unchanged), ("one file changed", ours(folder, fresh=False))):
                costs[f"{language} folder, {work}", "tfidf"].append(again)
                costs[f"{language} folder, {work}", "first run"].append(first)

    short = scratch / "short.jsonl"
    short.write_bytes((evaluation / "speed" / "zh.jsonl").read_bytes().partition(b"\n")[0])
    text = "{title}\n\n{text}".format_map(json.loads(short.read_bytes())).encode()
    for _ in range(3 * rounds):
        costs["zh, one document on stdin", "tfidf"].append(ours(stdin=text))
        costs["zh, one document on stdin", "jieba"].append(measure([*peers, "jieba", short], cache))

    def summary(found: list[Cost]) -> tuple[float, str]:
        seconds = median(cost.seconds for cost in found)
        return seconds, f"{seconds:.2f} s, {max(cost.megabytes for cost in found):.0f} MB"

    print("| work | tfidf | against | its cost | times faster |\n| --- | --: | --- | --: | --: |")
    for (work, name), found in costs.items():
        if name != "tfidf":
            (own, own_text), (other, other_text) = summary(costs[work, "tfidf"]), summary(found)
            print(f"| {work} | {own_text} | {name} | {other_text} | {other / own:.1f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 3, Path(temporary))
