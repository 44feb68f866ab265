"""F1@10 on the public sets: shipped weights, alone, left out of the fit, other rankings, and the peers.

python benchmarks/quality.py EVAL_FOLDER          prints the table
python benchmarks/quality.py EVAL_FOLDER --fit    makes the shipped weights, and prints cross-validation

Everything is scored by the evaluation folder's own score.py.
"""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import tfidf_cli
from tfidf_cli import Corpus

IMPORTANCE = {
    "zh_abstracts": 4.0,
    "zh_news": 1.0,
    "zh_blog": 0.8,
    "en_abstracts": 1.2,
    "en_news": 1.0,
    "en_papers": 1.0,
    "en_kdd": 1.0,
}
PEERS = {"zh": ("jieba", "jieba-pos"), "en": ("yake", "sklearn-phrases")}


def path_of(folder: Path, name: str) -> Path:
    return folder / "keywords" / f"{name}.jsonl"


def fit(folder: Path) -> None:
    target = Path(tfidf_cli.__file__).parent / "keyphrases" / "weights.json"
    command = [sys.executable, "-m", "tfidf_cli", "tune", "--from-scratch", "-o", str(target)]
    for name, importance in IMPORTANCE.items():
        command += [str(path_of(folder, name)), f"--importance={importance}"]
    subprocess.run(command, check=True)


def terms(corpus: Corpus) -> dict[str, list[str]]:
    return {document.id: [keyword.term for keyword in document.keywords] for document in corpus.keywords()}


def peer_terms(folder: Path, peer: str, path: Path) -> dict[str, list[str]]:
    output = subprocess.run(
        [sys.executable, folder / "peers.py", peer, path], capture_output=True, check=True
    )
    records = map(json.loads, output.stdout.splitlines())
    return {str(record["id"]): [keyword["term"] for keyword in record["keywords"]] for record in records}


def table(folder: Path) -> None:
    scorer = runpy.run_path(str(folder / "score.py"))
    print("| set | shipped | alone | left out | textrank | by paragraph | tf × idf | peers |")
    for name in IMPORTANCE:
        path = path_of(folder, name)
        gold = scorer["read_jsonl"](path)
        others = [other for other in IMPORTANCE if other != name and other[:2] == name[:2]]
        first, *rest = (Corpus(path_of(folder, other)) for other in others)
        without = first.tune(*rest, from_scratch=True, importance=[IMPORTANCE[other] for other in others])
        runs = [
            terms(Corpus(path)),
            {key: found for row in gold for key, found in terms(Corpus(texts=[row])).items()},
            terms(Corpus(path, weights=without.weights)),
            terms(Corpus(path, rank="textrank")),
            terms(Corpus(path, by_paragraph=True)),
            terms(Corpus(path, rank="tfidf")),
        ]
        figures = [f"{scorer['f1_at'](gold, run, 10):.1f}" for run in runs]
        peers = [f"{p} {scorer['f1_at'](gold, peer_terms(folder, p, path), 10):.1f}" for p in PEERS[name[:2]]]
        print(f"| {name} | {' | '.join(figures)} | {', '.join(peers)} |", flush=True)


if __name__ == "__main__":
    (fit if "--fit" in sys.argv else table)(Path(sys.argv[1]))
