"""What the dictionary's own words show of how Chinese words are built. It is better evidence than its tags.

Each short word counts once, however common it is, because new words are like the many rare words and not like
the few common ones (Baayen, 1992).
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping

# Each is a word of the dictionary, and two words that it can be cut into.
Cuts = list[tuple[str, str, str]]
_NOUN_TAGS = ("n", "ns", "nt", "nz", "vn")
_TERM_TAGS = ("n", "nt", "nz", "vn", "l")
_SMOOTHING = 2  # This is added to each count, so that a rare character proves little.


def cuts_in(words: Collection[str]) -> Cuts:
    return [
        (word, first, rest)
        for word in words
        for cut in range(1, len(word))
        if (first := word[:cut]) in words and (rest := word[cut:]) in words
    ]


def morphology_of(
    frequencies: Mapping[str, int], tags: Mapping[str, str], cuts: Cuts
) -> dict[str, dict[str, float]]:
    """The values for each of these columns of `Lexemes`, which explains them."""
    short_words = [word for word in frequencies if len(word) in (2, 3)]
    starts, ends = (Counter(word[edge] for word in short_words) for edge in (0, -1))
    noun_ends = Counter(word[-1] for word in short_words if tags[word] in _NOUN_TAGS)
    compounds = (halves for word, *halves in cuts if len(word) > 2 and tags[word] in _TERM_TAGS)
    modifiers, heads = map(Counter, zip(*compounds, strict=True))
    return {
        "start_looseness": _looseness(starts, frequencies),
        "end_looseness": _looseness(ends, frequencies),
        "noun_ending": {
            each: math.log((noun_ends[each] + 1) / (count - noun_ends[each] + 1))
            for each, count in ends.items()
        },
        "as_modifier": {word: math.log1p(count) for word, count in modifiers.items()},
        "as_head": {word: math.log1p(count) for word, count in heads.items()},
    }


def _looseness(at_edge: Counter[str], frequencies: Mapping[str, int]) -> dict[str, float]:
    scale = at_edge.total() / sum(frequencies.values())
    return {
        word: math.log(scale * (frequency + _SMOOTHING) / (at_edge[word] + _SMOOTHING))
        for word, frequency in frequencies.items()
        if len(word) == 1
    }
