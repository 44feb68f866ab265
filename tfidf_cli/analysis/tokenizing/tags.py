"""jieba's part-of-speech tags, which --pos takes for every language."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, where_true
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, WordClass, classes_named

_CLASSES_BY_TAG = {
    "n": "noun plural unlisted generic_noun verb_or_noun",
    "a": "adjective generic_modifier participle",
    "eng": "latin acronym letter",
    "nz": "name",
    "vn": "gerund",
    "v": "verb",
    "d": "adverb",
    "m": "number",
}
_TAG_BY_CLASS = np.zeros(len(CLASS_NAMES), "S4")
for _tag, _names in _CLASSES_BY_TAG.items():
    _TAG_BY_CLASS[classes_named(_names)] = _tag


def tags_of(tokens: Tokens, wanted: Indices) -> NDArray[np.bytes_]:
    """A lexeme's own tag counts if it is jieba's, which is in lower case. Otherwise the class gives one."""
    has_jieba_tag, lexeme = np.strings.islower(tokens.lexemes.tag), tokens.lexeme[wanted]
    return np.where(
        has_jieba_tag[lexeme], tokens.lexemes.tag[lexeme], _TAG_BY_CLASS[tokens.word_class[wanted]]
    )


def keep_only_tags(tokens: Tokens, prefixes: Sequence[str]) -> None:
    """Of nouns, verbs, adjectives and adverbs, keeps only those whose tags start with one of these."""
    open_class = where_true((tokens.word_class >= WordClass.ADVERB) & ~tokens.is_listed)
    # Latin terms (eng) and new words (x) have no real tag, and they are often the best keywords.
    prefixes = (*prefixes, "eng", *(["x"] if "n" in prefixes else []))
    tags = tags_of(tokens, open_class)
    is_wanted = np.any([np.strings.startswith(tags, prefix.encode()) for prefix in prefixes], axis=0)
    tokens.drop_reason[open_class] = np.where(is_wanted, DropReason.KEPT, DropReason.PART_OF_SPEECH)
