"""How many known keywords a summary holds, beside the opening of the text cut to the same length.

python benchmarks/summaries.py EVAL_FOLDER
"""

import json
import sys
from pathlib import Path
from statistics import mean

from tfidf_cli import Corpus
from tfidf_cli.analysis.sentences import sentence_spans
from tfidf_cli.training.gold import comparable

SENTENCES = 3


def covered(keywords: list[str], text: str) -> int:
    text = comparable(text)
    return sum(comparable(keyword) in text for keyword in keywords)


def main(folder: Path) -> None:
    print("| set | summary | opening | sentence length, chosen / all |")
    for path in sorted((folder / "keywords").glob("*.jsonl")):
        rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
        corpus = Corpus(texts=rows)
        ours = opening = known = 0
        chosen, every = [], []
        for row, summary, document in zip(rows, corpus.summaries(SENTENCES), corpus.keywords(1), strict=True):
            body = document.text[len(document.title) :]
            lengths = [end - start for start, end in sentence_spans(body)]
            if len(lengths) > SENTENCES and summary.sentences:
                text = " ".join(summary.sentences)
                ours += covered(row["keywords"], text)
                opening += covered(row["keywords"], body.strip()[: len(text)])
                known += len(row["keywords"])
                chosen.append(mean(map(len, summary.sentences)))
                every.append(mean(lengths))
        print(
            f"| {path.stem} | {ours / known:.0%} | {opening / known:.0%} | {mean(chosen) / mean(every):.2f} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
