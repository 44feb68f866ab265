"""Times every job, through the command and the library, at several sizes.

python benchmarks/scale.py CORPUS.jsonl [--megabytes 1 10 100] [--only JOB ...] [--ways command library]

The corpus is rows with a text and tags, such as real_text.py makes. Every run is a new process with an empty
cache. The command uses every core, and the library its default of one.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import TFIDF, Cost, measure

# Each job's arguments, which the corpus follows, and the same as an expression.
JOBS = {
    "keywords": ("keywords", "list(Corpus(path).keywords())"),
    "keywords --stats": ("keywords --stats site.json", "list(Corpus(path, stats='site.json').keywords())"),
    "keywords --highlight": ("keywords --highlight", "list(Corpus(path).keywords(offsets=True))"),
    "keywords --passages": ("keywords --passages", "list(Corpus(path, passages=True).keywords())"),
    "keywords -o X.xlsx": ("keywords -o out.xlsx", None),
    "keywords --overall": ("keywords --overall", "Corpus(path).themes()"),
    "keywords --group-by": ("keywords --group-by tags", "Corpus(path, group_by='tags').groups()"),
    "keywords --group-by -o X.xlsx": ("keywords --group-by tags -o out.xlsx", None),
    "tag": ("tag", "Corpus(path).tags()"),
    "search": ("search data", "Corpus(path).search('data')"),
    "similar": ("similar", "list(Corpus(path).similar())"),
    "duplicates": ("duplicates", "Corpus(path).duplicates()"),
    "summarize": ("summarize", "list(Corpus(path).summaries())"),
    "topics": ("topics", "Corpus(path).topics()"),
    "topics --from": ("topics --from topics.toml", "Corpus(path).topics(from_file='topics.toml')"),
    "topics -o X.xlsx": ("topics -o out.xlsx", None),
    "informativeness": ("informativeness", "list(Corpus(path).informativeness())"),
    "report": ("report -o out.html", "Corpus(path).report()"),
    "vectors": ("vectors -o out.npz", "Corpus(path).vectors().save('out.npz')"),
    "stats build": ("stats build -o out.json", "Corpus(path).statistics().save('out.json')"),
    "tokens": ("tokens", "sum(1 for _ in Corpus(path).tokens())"),
    "evaluate": ("evaluate", "Corpus(path).evaluate()"),
    "tune": ("tune -o weights.json", "Corpus(path).tune()"),
}


def write_corpus(source: Path, megabytes: float, path: Path) -> Path:
    """The first rows of the source. Every fifth loses its tags, so that `tag` has work to do."""
    with source.open("rb") as lines, path.open("wb") as file:
        for number, row in enumerate(map(json.loads, lines)):
            if file.tell() >= megabytes * 1e6:
                break
            kept = row if number % 5 else row | {"tags": []}
            file.write(f"{json.dumps(kept, ensure_ascii=False)}\n".encode())
    return path


def main(source: Path, sizes: list[float], jobs: list[str], ways: list[str], scratch: Path) -> None:
    def run(*command: str | Path) -> Cost:
        shutil.rmtree(scratch / "cache", ignore_errors=True)
        for old in (*scratch.glob("out.*"), *scratch.glob("weights*")):
            old.unlink()
        return measure(list(command), scratch / "cache", folder=scratch)

    def cost_of(job: str, way: str, corpus: Path) -> Cost | None:
        arguments, expression = JOBS[job]
        if way == "command":
            return run(*TFIDF, *arguments.split(), corpus)
        program = f"import sys; from tfidf_cli import Corpus; path = sys.argv[1]; {expression}"
        return run(sys.executable, "-c", program, corpus) if expression else None

    corpora = {size: write_corpus(source, size, scratch / f"{size:g}.jsonl") for size in sizes}
    run(*TFIDF, "stats", "build", corpora[sizes[0]], "-o", "site.json")
    run(*TFIDF, "topics", corpora[sizes[0]], "--save", "topics.toml")
    columns = [(way, size) for way in ways for size in sizes]
    print("| Job |", " | ".join(f"{way.title()}, {size:g} MB" for way, size in columns), "|")
    print("| --- |" + " --: |" * len(columns))
    for job in jobs:
        costs = [cost_of(job, way, corpora[size]) for way, size in columns]
        cells = [f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" if cost else "" for cost in costs]
        print(f"| `{job}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[1, 10, 100])
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS), metavar="JOB")
    parser.add_argument("--ways", nargs="+", choices=["command", "library"], default=["command", "library"])
    given = parser.parse_args()
    with TemporaryDirectory() as temporary:
        main(given.corpus, given.megabytes, given.only, given.ways, Path(temporary))
