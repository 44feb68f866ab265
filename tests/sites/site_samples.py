"""Posts from which any text on chess learns the tags "board games" and "chess"."""

import json

from samples import write_files

CHESS = "In chess the bishop guards the pawn. A chess endgame is won by the rook and the pawn.\n"
TAUGHT = {
    "gambit": ("A chess gambit gives up a pawn, and the bishop gains time.\n", ["board games", "chess"]),
    "rook": ("The rook decides many a chess endgame, with one pawn left.\n", ["board games", "chess"]),
    "tea": ("Green tea steeps for two minutes in a warm teapot.\n", ["drinks", "tea"]),
}


def yaml_post(*lines, text=CHESS):
    return "\n".join(["---", *lines, "---", text])


def toml_post(*lines, text=CHESS):
    return "\n".join(["+++", *lines, "+++", text])


def as_yaml(title, tags, text):
    return yaml_post(f"title: {title}", "date: 2024-01-01", f"tags: {json.dumps(tags)}", text=text)


def as_toml(title, tags, text):
    return toml_post(f'title = "{title}"', "[taxonomies]", f"tags = {json.dumps(tags)}", text=text)


def as_header(title, tags, text):
    return f"Title: {title}\nDate: 2024-01-01\nTags: {', '.join(tags)}\n\n{text}"


def make_site(root, folder, files, spell=as_yaml):
    taught = {
        f"{folder}/2024-01-01-{name}.md": spell(name, tags, text) for name, (text, tags) in TAUGHT.items()
    }
    return write_files(root, taught | files)


def snapshot(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def changed_since(root, before):
    return sorted(name for name, data in snapshot(root).items() if data != before.get(name))
