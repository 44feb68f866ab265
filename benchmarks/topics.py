"""Topics against people's categories, and informativeness against length.

python benchmarks/topics.py EVAL_FOLDER            prints the tables of quality
python benchmarks/topics.py EVAL_FOLDER --scale    times topics, keywords, similar and duplicates
"""

import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score

from tfidf_cli import Corpus

STOCK_PHRASES = {
    "zh": "好评|非常满意|质量很好|物流很快|下次还会再来|东西不错|值得购买|五星好评|卖家服务态度很好|顶一下"
    "|此用户没有填写评价|宝贝收到了，很喜欢|和描述的一样|包装很好|性价比很高|习惯性好评|还没用，先给个好评"
    "|推荐给大家|总体来说还可以|感谢楼主分享",
    "en": "Thanks for sharing|Great post|Very good, would recommend|I have the same problem|Please help"
    "|Any update on this?|Thank you so much|This is really great|Keep up the good work|Nice one"
    "|Follow me and I will follow back|Click here to find out more|I totally agree with you|Best service ever"
    "|Let me know what you think|Have a nice day|Sent from my phone|Good luck everyone"
    "|Just what I was looking for|Looking forward to hearing from you",
}
FILLER_KINDS = ("one stock phrase", "several", "one, repeated", "real text, repeated")
REAL_ROWS = ("topics/zh_shop", "topics/en_airline", "tags/en_se_cooking", "keywords/zh_abstracts")


def rows_of(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def other_sets(folder: Path) -> Iterator[tuple[str, list[dict]]]:
    """The genres of reader/, and the posts of tags/ that have exactly one of a site's 8 commonest tags."""
    for path in sorted(folder.glob("reader/*.jsonl")):
        yield f"reader/{path.stem}", [row | {"category": row["genre"]} for row in rows_of(path)]
    for path in sorted(set(folder.glob("tags/*.jsonl")) - set(folder.glob("tags/*.gold.jsonl"))):
        rows = rows_of(path)
        common = dict(Counter(tag for row in rows for tag in row["tags"]).most_common(8))
        tagged = ((row, [tag for tag in row["tags"] if tag in common]) for row in rows)
        yield f"tags/{path.stem}", [row | {"category": tags[0]} for row, tags in tagged if len(tags) == 1]


def agreement(rows: list[dict]) -> list[float]:
    """The number of categories and the AMI with it given; the number chosen, its AMI, and % in no topic."""
    corpus = Corpus(texts=[{"title": row["title"], "text": row["text"]} for row in rows])
    categories, figures = [row["category"] for row in rows], []
    for count in (len(set(categories)), None):
        found = corpus.topics(count)
        numbers = [n for _, n in sorted((m.position, topic.number) for topic in found for m in topic.members)]
        figures += [max(numbers), 100 * adjusted_mutual_info_score(categories, numbers)]
    return [*figures, 100 * numbers.count(0) / len(rows)]


def own_topics(folder: Path) -> None:
    """The truth of the names, the accuracy with a user's guessed words, and what a saved file keeps
    in place.
    """
    sys.path.insert(0, str(folder))
    scorer, table = import_module("score"), {}
    show("set", "named", "% sorted right", "% kept in place")
    for path in sorted(folder.glob("topics/*.jsonl")):
        rows, corpus = rows_of(path), Corpus(path, no_cache=True)
        found, guessed = corpus.topics(), corpus.topics(from_file=path.parent / "words" / f"{path.stem}.toml")
        with TemporaryDirectory() as scratch:
            found.save(saved := Path(scratch, "topics.toml"))
            again = corpus.topics(from_file=saved)
        records = [
            [{"topic": t.number, "name": t.name, "ids": t.ids} for t in own] for own in (found, guessed)
        ]
        numbers = {member.position: topic.number for topic in found for member in topic.members}
        kept = mean(numbers[member.position] == topic.number for topic in again for member in topic.members)
        table[path.stem] = scorer.named(rows, records[0]), scorer.sorted_right(rows, records[1]), 100.0 * kept
        show(path.stem, *table[path.stem])
    show("mean", *map(mean, zip(*table.values(), strict=True)))


def separation(real: list[str], language: str) -> dict[str, list[float]]:
    """Real rows against all filler and then each kind, as ROC AUC. Each kind is 5% of the real rows."""
    chance, stock, size = random.Random(1), STOCK_PHRASES[language].split("|"), len(real) // 20
    makers = (
        lambda: [chance.choice(stock)],
        lambda: chance.sample(stock, chance.randint(3, 10)),
        lambda: [chance.choice(stock)] * chance.randint(3, 20),
        lambda: [chance.choice(real)[: chance.randint(10, 80)]] * chance.randint(3, 12),
    )
    filler = [("，" if language == "zh" else ". ").join(make()) for make in makers for _ in range(size)]
    found = list(Corpus(texts=real + filler).informativeness())
    figures = {}
    for measure in ("score", "words"):
        values = [getattr(row, measure) for row in found]
        good, bad = values[: len(real)], values[len(real) :]
        figures[measure] = [
            100 * roc_auc_score([1] * len(good) + [0] * len(some), good + some)
            for some in (bad, *(bad[start : start + size] for start in range(0, len(bad), size)))
        ]
    return figures


def show(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def quality(folder: Path) -> None:
    show("set", "categories", "AMI", "topics chosen", "AMI", "% in no topic")
    main = ((f"topics/{path.stem}", rows_of(path)) for path in sorted(folder.glob("topics/*.jsonl")))
    for sets in (main, other_sets(folder)):
        table = {name: agreement(rows) for name, rows in sets}
        for name, figures in table.items():
            show(name, *figures)
        show("mean", *(float(mean(column)) for column in zip(*table.values(), strict=True)))
    print()
    own_topics(folder)
    print()
    show("real rows", "by", "all filler", *FILLER_KINDS)
    for name in REAL_ROWS:
        real = [row["text"] for row in rows_of(folder / f"{name}.jsonl")]
        for measure, figures in separation(real, Path(name).name[:2]).items():
            show(name, measure, *figures)


def timed(command: str, texts: list[str]) -> None:
    """One process with no cache. Memory is that of the largest process, and never under this script's."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        start = time.perf_counter()
        arguments = [sys.executable, "-m", "tfidf_cli", command, path, "--no-cache", "-f", "jsonl"]
        _, status, used = os.wait4(subprocess.Popen(arguments, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    show(
        command,
        len(texts),
        time.perf_counter() - start,
        used.ru_utime + used.ru_stime,
        used.ru_maxrss // 1024,
    )


def scale(folder: Path) -> None:
    show("command", "rows", "seconds", "processor seconds", "MB")
    for language in ("zh", "en"):
        paths = (folder / f"speed/{language}.jsonl", *sorted(folder.glob(f"tags/{language}_*.jsonl")))
        texts = (row.get("text", "") for path in paths for row in rows_of(path))
        parts = (part.strip() for text in texts for part in re.split(r"(?<=[。！？\n])|(?<=[.!?]) ", text))
        sentences = random.Random(0).sample(sorted({part for part in parts if 15 < len(part) < 300}), 100_000)
        for command in ("keywords", "topics", "informativeness", "similar"):
            timed(command, sentences)
    for copies in (1_000, 10_000, 100_000):
        timed("duplicates", [" ".join(sentences[:3])] * copies)


if __name__ == "__main__":
    (scale if "--scale" in sys.argv else quality)(Path(sys.argv[1]))
