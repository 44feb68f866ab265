"""Times every command, through the command line and the library, at a usual size and at ten times that.

python benchmarks/scale.py EVAL_FOLDER [--megabytes 1] [--only JOB ...]

The text is the tagged sites, Chinese and English in equal parts, taken over again if more is needed. Every
run is a new process with an empty cache. The command uses every core, and the library its default of one.
"""

import argparse
import json
import shutil
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measure import TFIDF, Cost, measure

# Each job's arguments, which the corpus follows, and the same as an expression.
JOBS = {
    "keywords": ("keywords", "list(Corpus(path).keywords())"),
    "keywords --stats": ("keywords --stats site.json", "list(Corpus(path, stats='site.json').keywords())"),
    "keywords --highlight": ("keywords --highlight", "list(Corpus(path).keywords(offsets=True))"),
    "keywords --overall": ("keywords --overall", "Corpus(path).themes()"),
    "keywords --group-by": ("keywords --group-by tags -o out.xlsx", "Corpus(path, group_by='tags').groups()"),
    "tag": ("tag", "Corpus(path).tags()"),
    "search": ("search data", "Corpus(path).search('data')"),
    "similar": ("similar", "list(Corpus(path).similar())"),
    "duplicates": ("duplicates", "Corpus(path).duplicates()"),
    "summarize": ("summarize", "list(Corpus(path).summaries())"),
    "topics": ("topics", "Corpus(path).topics()"),
    "informativeness": ("informativeness", "list(Corpus(path).informativeness())"),
    "report": ("report -o out.html", "Corpus(path).report()"),
    "vectors": ("vectors -o out.npz", "Corpus(path).vectors().save('out.npz')"),
    "stats build": ("stats build -o out.json", "Corpus(path).statistics().save('out.json')"),
    "tokens": ("tokens", "sum(1 for _ in Corpus(path).tokens())"),
    "evaluate": ("evaluate", "Corpus(path).evaluate()"),
    "tune": ("tune -o weights.json", "Corpus(path).tune()"),
}


def rows_of(evaluation: Path, language: str) -> Iterator[dict[str, Any]]:
    """The sites' rows in turn, without end."""
    paths = [path for path in sorted(evaluation.glob(f"tags/{language}_*.jsonl")) if ".gold" not in path.name]
    sites = [list(map(json.loads, path.read_bytes().splitlines())) for path in paths]
    for number in count():
        for site in sites:
            turn, place = divmod(number, len(site))
            row = site[place]  # a copy would be analysed only once, so it gets a number
            yield {"title": row["title"], "text": f"{row['text']} {turn or ''}", "tags": row["tags"]}


def write_corpus(evaluation: Path, megabytes: float, path: Path) -> Path:
    with path.open("wb") as file:
        for share, language in ((0.5, "zh"), (1.0, "en")):
            rows = rows_of(evaluation, language)
            while file.tell() < share * megabytes * 1e6:
                file.write(f"{json.dumps(next(rows), ensure_ascii=False)}\n".encode())
    return path


def main(evaluation: Path, megabytes: float, jobs: list[str], scratch: Path) -> None:
    def run(*command: str | Path) -> Cost:
        shutil.rmtree(scratch / "cache", ignore_errors=True)
        for old in (*scratch.glob("out.*"), *scratch.glob("weights*")):
            old.unlink()
        return measure(list(command), scratch / "cache", folder=scratch)

    sizes = (megabytes, 10 * megabytes)
    corpora = [write_corpus(evaluation, size, scratch / f"{size:g}.jsonl") for size in sizes]
    run(*TFIDF, "stats", "build", corpora[0], "-o", "site.json")
    names = [f"{way}, {size:g} MB" for way in ("Command", "Library") for size in sizes]
    print("| Job |", " | ".join(names), "| Parent's share at ten times |\n| --- |" + " --: |" * 5)
    for job in jobs:
        arguments, expression = JOBS[job]
        program = f"import sys; from tfidf_cli import Corpus; path = sys.argv[1]; {expression}"
        costs = [run(*TFIDF, *arguments.split(), corpus) for corpus in corpora]
        costs += [run(sys.executable, "-c", program, corpus) for corpus in corpora]
        cells = [f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in costs]
        print(f"| `{job}` |", " | ".join(cells), f"| {costs[1].parent_share:.0%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("--megabytes", type=float, default=1.0, help="the usual size")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS), metavar="JOB")
    given = parser.parse_args()
    with TemporaryDirectory() as temporary:
        main(given.evaluation, given.megabytes, given.only, Path(temporary))
