"""Languages that are known by name, so that a user can be told that their words cannot be told apart.

English's rules find the Latin words in them, and katakana. The Chinese segmenter cuts kanji.
"""

from collections.abc import Callable
from functools import cached_property

from tfidf_cli.analysis.languages.english import English


class Uncut(English):
    is_cut = False

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        return English(self.settings)._stem

    @cached_property
    def vague(self) -> frozenset[str]:
        return English(self.settings).vague


_ROWS = (
    {"code": "ja", "english_name": "Japanese", "weights": "zh", "snippet_width": 70},
    # Korean has spaces, but its particles cling to its words, so a run of words is a clause.
    {"code": "ko", "english_name": "Korean", "has_phrases": False, "snippet_width": 90},
    {"code": "th", "english_name": "Thai"},
)
UNCUT: tuple[type[Uncut], ...] = tuple(type(str(row["english_name"]), (Uncut,), row) for row in _ROWS)
