import random

import pytest

from tfidf_cli.cli import tables
from tfidf_cli.cli.cells import width_of


def breaks_part_by_part(text, room):
    at = 0
    for paragraph in text.split("\n"):
        start, used = at, 0
        for piece in tables._PIECE.findall(paragraph):
            for part in tables._cut(piece, room):
                if used and used + width_of(part.rstrip(" ")) > room and part != " ":
                    yield start, at
                    start, used = at, 0
                at += len(part)
                used += width_of(part)
        yield start, at
        at += 1


@pytest.mark.parametrize("seed", range(20))
def test_lines_break_where_a_walk_over_the_words_would(seed):
    rng = random.Random(seed)
    bits = ["a", "kiln", "glaze" * 4, " ", " ", "   ", "窑", "，", "\n", "\u0301", "\u200b", "😀"]
    for _ in range(200):
        text, room = "".join(rng.choices(bits, k=rng.randrange(40))), rng.randint(1, 25)
        assert list(tables._breaks(text, room)) == list(breaks_part_by_part(text, room))
