"""Keys agree with the polynomial that defines them, worked out in Python's own integers."""

import random

import numpy as np
import pytest

from tfidf_cli.lexicon.keys import keys_of, keys_of_spans
from tfidf_cli.lexicon.strings import Strings, code_points


def key(text):
    total = 0
    for character in text:
        total = (total + (ord(character) ^ ord(" "))) * 0x9E3779B97F4A7C13 % 2**64
    return total


@pytest.mark.parametrize("length", [1, 50, 140_000])
def test_a_span_has_the_key_of_its_text_wherever_it_stands(length):
    chance = random.Random(length)
    text = "".join(chance.choices("ab 窑😀\ud800", k=length))
    starts = np.array([chance.randrange(length) for _ in range(40)])
    ends = np.minimum(starts + np.arange(40), length)
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert keys_of_spans(code_points(text), starts, ends).tolist() == list(map(key, pieces))
    assert keys_of([*pieces, text]).tolist() == list(map(key, [*pieces, text]))


def test_strings_behave_as_a_list_does():
    words, more = ["kiln", "", "窑", "😀 x"], ["a", "bc"]
    both = Strings.of(words) + Strings.of(more)
    assert both.tolist() == words + more
    assert both.take(np.array([5, 1, 3, 3])).tolist() == ["bc", "", "😀 x", "😀 x"]
    assert both.joined(np.array([3, 0, 3])).tolist() == ["kiln窑", "", "😀 xabc"]
