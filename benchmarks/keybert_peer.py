"""KeyBERT's figures, in each of its usual settings. It needs `pip install keybert`, and downloads two models.

python benchmarks/keybert_peer.py EVAL_FOLDER
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import jieba
from keybert import KeyBERT
from sklearn.feature_extraction.text import CountVectorizer

MODELS = {"en": "all-MiniLM-L6-v2", "zh": "paraphrase-multilingual-MiniLM-L12-v2"}
# Its documentation gives Chinese a vectorizer that cuts the text with jieba.
SETTINGS = {
    "en": {"words": {}, "phrases": {"keyphrase_ngram_range": (1, 2)}},
    "zh": {"words": {"vectorizer": CountVectorizer(tokenizer=jieba.lcut, token_pattern=None)}},
}


def main(folder: Path) -> None:
    for language, model_name in MODELS.items():
        model = KeyBERT(model_name)
        for kind, name in (("reader", language), ("keywords", f"{language}_abstracts")):
            path = folder / kind / f"{name}.jsonl"
            rows = list(map(json.loads, path.read_bytes().splitlines()))
            texts = [f"{row['title']}.\n{row['text']}" if row["title"] else row["text"] for row in rows]
            for setting, options in SETTINGS[language].items():
                with NamedTemporaryFile("w") as file:
                    for row, pairs in zip(
                        rows, model.extract_keywords(texts, top_n=15, **options), strict=True
                    ):
                        print(
                            json.dumps({"id": row["id"], "keywords": [{"term": term} for term, _ in pairs]}),
                            file=file,
                            flush=True,
                        )
                    print(kind, name, setting, flush=True)
                    subprocess.run([sys.executable, folder / "score.py", kind, path, file.name], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
