"""Makes a large JSONL corpus from unpacked documentation: HTML, reStructuredText and dictd files.

python benchmarks/real_text.py FOLDER OUT.jsonl [MEGABYTES]

Files are taken in shuffled order and a repeated document is dropped, so the vocabulary keeps growing. A
document's tags are the names of two folders that its file is in.
"""

import gzip
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

LONGEST_DOCUMENT = 8_000  # characters; longer texts are cut into several


def text_of(path: Path) -> str:
    data = path.read_bytes()
    if path.suffix in (".gz", ".dz"):
        data = gzip.decompress(data)
    if ".html" not in path.suffixes:
        return data.decode("utf-8", "ignore")
    page = LexborHTMLParser(data.decode("utf-8", "ignore"))
    page.strip_tags(["script", "style", "nav"])
    return page.text(separator=" ") or ""


def documents(folder: Path) -> Iterator[dict[str, object]]:
    wanted = {".html", ".rst", ".txt", ".pod", ".dict"}
    paths = sorted(
        path for path in folder.rglob("*") if wanted.intersection(path.suffixes) and path.is_file()
    )
    random.Random(0).shuffle(paths)
    seen = set()
    for path in paths:
        text = "\n".join(" ".join(line.split()) for line in text_of(path).splitlines() if line.strip())
        for start in range(0, len(text), LONGEST_DOCUMENT):
            if hash(piece := text[start : start + LONGEST_DOCUMENT]) not in seen:
                seen.add(hash(piece))
                yield {"text": piece, "tags": list(dict.fromkeys(path.relative_to(folder).parent.parts[-2:]))}


def main(folder: Path, target: Path, megabytes: int) -> None:
    with target.open("wb") as file:
        for number, document in enumerate(documents(folder)):
            file.write(json.dumps({"id": number} | document, ensure_ascii=False).encode() + b"\n")
            if file.tell() > megabytes * 1_000_000:
                break


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else 1000)
