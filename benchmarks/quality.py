"""Keyword quality, as the evaluation folder's own score.py measures it.

python benchmarks/quality.py EVAL_FOLDER              the shipped weights and the peers, on every set
python benchmarks/quality.py EVAL_FOLDER --left-out   each genre, under weights that were fitted without it
python benchmarks/quality.py EVAL_FOLDER --fit        makes the shipped weights with `tfidf tune`
"""

import json
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import tfidf_cli
from tfidf_cli import Corpus
from tfidf_cli.keyphrases.model.confidence import DOUBTFUL
from tfidf_cli.training import tuning
from tfidf_cli.training.calibration import JUDGED, accepted
from tfidf_cli.training.gold import answers_of, comparable
from tfidf_cli.training.labelled import gold_set
from tfidf_cli.training.neutral import neutral_weights

IMPORTANCE = {
    "reader/zh": 1.0,
    "reader/en": 1.0,
    "keywords/zh_abstracts": 0.2,
    "keywords/en_abstracts": 0.82,
    "keywords/en_news": 1.1,
    "keywords/en_papers": 0.1,
}
NOT_FITTED = ("keywords/en_kdd", "keywords/zh_news", "keywords/zh_blog")
# Genres that share a source, or documents, are left out together, and with the public set of that source.
FOLDS = (
    "zh_news zh_techblog zh_law en_news en_policy en_novel",
    "zh_hknews zh_abstract zh_app zh_novel keywords/zh_abstracts "
    "en_wire en_question en_techblog keywords/en_news",
    "zh_broadcast zh_software zh_review zh_shop "
    "en_blog en_abstract en_paper en_biology keywords/en_abstracts keywords/en_papers",
    "zh_wiki zh_statsblog zh_essay en_govblog en_wiki en_meeting en_review",
)
PEERS = {"zh": ("jieba", "jieba-pos"), "en": ("yake", "sklearn", "sklearn-phrases")}
Lists = dict[str, list[str]]
Verdict = tuple[float, bool, int]  # This is a confidence, whether the keyword was accepted, and its place.


def fit(folder: Path) -> None:
    target = Path(tfidf_cli.__file__).parent / "keyphrases" / "model" / "weights.json"
    command = [sys.executable, "-m", "tfidf_cli", "tune", "--from-scratch", "-o", str(target)]
    for name, importance in IMPORTANCE.items():
        command += [str(folder / f"{name}.jsonl"), f"--importance={importance}"]
    subprocess.run(command, check=True)


def terms(corpus: Corpus) -> Lists:
    return {document.id: [keyword.term for keyword in document.keywords] for document in corpus.keywords()}


def alone(rows: list[dict], **options: object) -> Lists:
    return {key: found for row in rows for key, found in terms(Corpus(texts=[row], **options)).items()}


def peer_terms(folder: Path, peer: str, path: Path) -> Lists:
    output = subprocess.run(
        [sys.executable, folder / "peers.py", peer, path], capture_output=True, check=True
    )
    records = map(json.loads, output.stdout.splitlines())
    return {str(record["id"]): [keyword["term"] for keyword in record["keywords"]] for record in records}


def figures(scorer: dict, gold: list[dict], found: Lists) -> str:
    if "acceptable" in gold[0]:
        return " / ".join(f"{value:.1f}" for value in scorer["as_a_reader"](gold, found).values())
    return f"{scorer['f1_at'](gold, found, 10):.1f}"


def table(folder: Path) -> None:
    scorer = runpy.run_path(str(folder / "score.py"))
    print("| set | shipped | alone | textrank | tf × idf | peers |")
    for name in (*IMPORTANCE, *NOT_FITTED):
        path = folder / f"{name}.jsonl"
        gold = scorer["read_jsonl"](path)
        runs = [
            terms(Corpus(path)),
            alone(gold),
            *(terms(Corpus(path, rank=r)) for r in ("textrank", "tfidf")),
        ]
        peers = [f"{p} {figures(scorer, gold, peer_terms(folder, p, path))}" for p in PEERS[path.name[:2]]]
        print(
            f"| {name} | {' | '.join(figures(scorer, gold, run) for run in runs)} | {', '.join(peers)} |",
            flush=True,
        )


def left_out(folder: Path) -> None:
    scorer = runpy.run_path(str(folder / "score.py"))
    paths = {name: folder / f"{name}.jsonl" for name in IMPORTANCE}
    rows = {name: scorer["read_jsonl"](path) for name, path in paths.items()}
    sets = [gold_set(Corpus(path)._documents, IMPORTANCE[name]) for name, path in paths.items()]
    start = replace(Corpus()._ranking, weights=neutral_weights())
    found: dict[str, tuple[Lists, Lists]] = {name: ({}, {}) for name in paths}
    verdicts: dict[str, list[Verdict]] = {name: [] for name in paths}
    for fold in map(str.split, FOLDS):
        out = {name: np.array([row.get("genre", name) in fold for row in rows[name]]) for name in paths}
        weights = tuning.fit(sets, [~own for own in out.values()], start)
        for name, path in paths.items():
            if held := [row for row, is_out in zip(rows[name], out[name], strict=True) if is_out]:
                results = {each.id: each.keywords for each in Corpus(path, weights=weights).keywords(JUDGED)}
                lists = {key: [keyword.term for keyword in own[:10]] for key, own in results.items()}
                verdicts[name] += [
                    verdict
                    for row in held
                    if "acceptable" in row
                    for verdict in judged(row, results[str(row["id"])])
                ]
                found[name][0].update({str(row["id"]): lists[str(row["id"])] for row in held})
                found[name][1].update(alone(held, weights=weights))
    print("| left out | documents | in its corpus | alone |")
    for name in paths:
        for genre in (*dict.fromkeys(row["genre"] for row in rows[name] if "genre" in row), name):
            gold = [row for row in rows[name] if genre in (name, row.get("genre"))]
            print(
                f"| {genre} | {len(gold)} | {' | '.join(figures(scorer, gold, run) for run in found[name])} |"
            )
    print("| confidence / share accepted, in each fifth | top 10, not doubtful and at 0.7: kept, poor |")
    for name, own in verdicts.items():
        if own:
            print(f"| {name} | {calibration(own)} |")


def judged(row: dict, keywords: list[tfidf_cli.Keyword]) -> list[Verdict]:
    known = answers_of("keywords", row)
    answers = np.array([known.grade(comparable(keyword.term)) for keyword in keywords], int)
    is_accepted = accepted(np.zeros_like(answers), answers)
    return [(keyword.confidence, is_accepted[rank], rank) for rank, keyword in enumerate(keywords)]


def calibration(verdicts: list[Verdict]) -> str:
    confidence, is_accepted, rank = np.array(verdicts).T
    fifths = np.array_split(confidence.argsort(kind="stable"), 5)
    cuts = [(rank < 10) & (confidence >= least) for least in (DOUBTFUL, 0.7)]
    return " | ".join(
        [f"{confidence[own].mean():.1%} / {is_accepted[own].mean():.1%}" for own in fifths]
        + [f"{kept.sum() / (rank == 0).sum():.1f}, {1 - is_accepted[kept].mean():.1%}" for kept in cuts]
    )


if __name__ == "__main__":
    (fit if "--fit" in sys.argv else left_out if "--left-out" in sys.argv else table)(Path(sys.argv[1]))
