"""The share of web pages' top 10 keywords that occur in the known main text or the title.

python benchmarks/web_pages.py EVAL_FOLDER
"""

import json
import sys
from pathlib import Path

from tfidf_cli import Corpus


def squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def main(folder: Path) -> None:
    inside = total = 0
    for page in map(json.loads, (folder / "manifest.jsonl").read_text("utf-8").splitlines()):
        if page.get("gold"):
            document = next(Corpus(folder / "pages" / page["file"], no_cache=True).keywords())
            known = squeezed((folder / "gold" / page["gold"]).read_text("utf-8") + document.title)
            inside += sum(squeezed(keyword.term) in known for keyword in document.keywords)
            total += len(document.keywords)
    print(f"{inside} of {total} keywords ({inside / total:.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "html")
