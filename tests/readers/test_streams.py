import random
from itertools import pairwise

import pytest

from tfidf_cli.readers.decoding import decode_stream, split_lines


@pytest.mark.parametrize("seed", range(200))
def test_lines_do_not_depend_on_where_the_chunks_end(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(["a", "bc", "不", "\r", "\n", "\r\n"], k=rng.randrange(30)))
    data = text.encode()
    cuts = [0, *sorted(rng.choices(range(len(data) + 1), k=6)), len(data)]
    chunks = [data[start:end] for start, end in pairwise(cuts)]
    assert list(split_lines(decode_stream(chunks, "utf-8"))) == text.splitlines()
