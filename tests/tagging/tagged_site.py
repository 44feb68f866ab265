"""A small blog whose tags can be learned. "Drinks" is in no text."""

import json
import random

SUBJECTS = {
    ("Green-Tea", "Drinks"): "green tea|leaves|kettle|steep|cup|sencha|teapot|aroma|infusion",
    ("Kubernetes",): "Kubernetes|cluster|pods|deployment|ingress|container|node|rollout|namespace",
    ("跑步",): "跑步|配速|马拉松|膝盖|跑鞋|心率|拉伸|操场|训练",
    ("chess",): "chess|bishop|gambit|endgame|pawn|knight|checkmate|tournament|rook",
}


def post(subject, seed):
    """A title and a text."""
    chance, words = random.Random(seed), list(SUBJECTS.values())[subject].split("|")
    pattern = "The {} and the {} go with the {}. " if words[0].isascii() else "{}和{}都离不开{}。"
    text = "".join(pattern.format(*chance.sample(words, 3)) for _ in range(4))
    return chance.choice(words), text.strip()


def rows(tagged=24, untagged=4):
    """Row n is about subject n % 4."""
    return [
        dict(zip(("title", "text"), post(number % 4, number), strict=True))
        | {"id": f"p{number:02}", "tags": list(list(SUBJECTS)[number % 4]) * (number < tagged)}
        for number in range(tagged + untagged)
    ]


def write_site(folder, **sizes):
    folder.mkdir(parents=True)
    for row in rows(**sizes):
        tags = f"tags: {json.dumps(row['tags'], ensure_ascii=False)}\n" * bool(row["tags"])
        (folder / f"{row['id']}.md").write_bytes(
            f"---\ntitle: {row['title']}\n{tags}---\n{row['text']}\n".encode()
        )
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def terms(record):
    return [tag["term"] for tag in record["tags"]]
