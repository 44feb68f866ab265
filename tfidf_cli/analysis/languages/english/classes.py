"""The class of an English word out of context, from its spelling and its tag in the dictionary."""

import math
import re
from collections.abc import Mapping

from tfidf_cli.analysis.languages.english.splitting import is_url
from tfidf_cli.lexicon.dictionary import UNLISTED_RARITY, Dictionary
from tfidf_cli.lexicon.word_classes import WordClass

LONGEST_WORD = 60
ACRONYMS_SPELT_AS_STOP_WORDS = {"US", "IT", "WHO"}
_VERB_SHARE_IF_IRREGULAR = 0.2

_IS_QUANTITY = re.compile(
    r"[\W\d_]*\d[\W\d_]*(?:[a-z]{1,4}|[KMGT](?:B|Hz|bps|W)|m[LAV]|mAh|kW|kHz|dB|[AP]M)?|0x[\da-fA-F]+"
).fullmatch
_IS_AN_AGE_OR_PERIOD = re.compile(r"\w+-(?:year|month|week|day|hour|minute)(?:-old)?").fullmatch
_UNCUT = re.compile(
    "(?P<katakana>[ァ-ヺ])|[ぁ-ゟ\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]|[가-힣]+[다요]$"
).match
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_PUNCTUATION = {
    "\n": WordClass.LINE_END,
    **dict.fromkeys(".!?。！？…", WordClass.FULL_STOP),
    **dict.fromkeys(",;:，；：、", WordClass.COMMA),
    **dict.fromkeys("([（【《〈「『“‘", WordClass.OPENING),
    **dict.fromkeys(")]）】》〉」』”", WordClass.CLOSING),
}
_BY_PENN_TAG = {
    "NN": WordClass.NOUN,
    "FW": WordClass.NOUN,
    "NNS": WordClass.PLURAL,
    "NNP": WordClass.NAME,
    "NNPS": WordClass.NAME,
    "JJ": WordClass.ADJECTIVE,
    "JJR": WordClass.GENERIC_MODIFIER,
    "JJS": WordClass.GENERIC_MODIFIER,
    "VBG": WordClass.GERUND,
    "VBN": WordClass.PARTICIPLE,
    "VBD": WordClass.PARTICIPLE,
    "VB": WordClass.VERB_OR_NOUN,
    "VBP": WordClass.VERB_OR_NOUN,
    "VBZ": WordClass.VERB,
    "RB": WordClass.ADVERB,
    "RBR": WordClass.ADVERB,
    "RBS": WordClass.ADVERB,
    "CD": WordClass.NUMBER,
    "UH": WordClass.ADVERB,
}
_BY_SUFFIX = (
    (("ly",), WordClass.ADVERB),
    (("ing",), WordClass.GERUND),
    (("ed",), WordClass.PARTICIPLE),
    (("al", "ic", "ive", "ous", "able", "ible", "less", "ful", "ar"), WordClass.ADJECTIVE),
    (("izes", "ises", "ifies"), WordClass.VERB),
    (("tion", "sion", "ity", "ment", "ness", "ism", "er", "or", "ance", "ence"), WordClass.NOUN),
    (("tions", "ities", "ments", "ers", "ors"), WordClass.PLURAL),
)


def closed_class(word: str, headword: str, listed: Mapping[str, int]) -> int | None:
    """The class of a mark, a number, a letter or a stop word. It is None for any other word."""
    if not word.isalpha():
        if not _HAS_LETTER(word):
            return (
                WordClass.NUMBER if any(map(str.isalnum, word)) else _PUNCTUATION.get(word, WordClass.SYMBOL)
            )
        if ("." in word or ":" in word or word[0] == "@") and is_url(word):
            return WordClass.URL
        if _IS_QUANTITY(word):
            return WordClass.NUMBER
    if not word.isascii() and (script := _UNCUT(word)):
        # A run of these letters may be a whole clause, so it is counted but is never a keyword.
        return WordClass.NOUN if script["katakana"] and len(word) > 1 else WordClass.ADVERB
    if len(word) > LONGEST_WORD or word.isnumeric():
        return WordClass.SYMBOL
    if headword in listed and word not in ACRONYMS_SPELT_AS_STOP_WORDS:
        return listed[headword]
    if "n't" in headword[-6:]:
        return WordClass.NEGATION
    if len(word) == 1:
        return WordClass.LETTER if word.isupper() else WordClass.FUNCTION
    return None


def open_class(word: str, headword: str, tags: Mapping[str, str]) -> int:
    """The class of a noun, verb, adjective or adverb."""
    tag = tags.get(headword)
    if "-" in word and not word[-1].isdigit():
        if _IS_AN_AGE_OR_PERIOD(headword):
            return WordClass.GENERIC_MODIFIER
        last = open_class(word.rpartition("-")[2], headword.rpartition("-")[2], tags)
        modifies = tag == "JJ" or word[0].isdigit() or last < WordClass.NOUN or last == WordClass.PARTICIPLE
        return WordClass.ADJECTIVE if modifies else WordClass.NOUN if last == WordClass.VERB_OR_NOUN else last
    if not word[1:].islower() and (tag is None or len(word) <= 4 or not word.isupper()):
        return WordClass.ACRONYM
    if tag == "JJ" and headword.endswith(("tion", "ment", "ness", "ity")):
        return WordClass.NOUN  # The tagger met this noun only where it modifies another.
    if tag is not None:
        return _BY_PENN_TAG.get(tag, WordClass.ADVERB)
    if word[0].isupper() or tags.get(headword.capitalize()) == "NNP":
        return WordClass.NAME
    if headword.endswith("s") and (singular := tags.get(headword[:-1])) in ("NN", "VB"):
        return WordClass.PLURAL if singular == "NN" else WordClass.VERB
    for endings, word_class in _BY_SUFFIX:
        if headword.endswith(endings):
            return word_class
    return WordClass.UNLISTED


def consulted_by_open_class(headword: str) -> tuple[str, ...]:
    """The other entries of `tags` that `open_class` may read for this word."""
    last = headword.rpartition("-")[2]
    return last, last.capitalize(), last.removesuffix("s")


def verb_share(word: str, dictionary: Dictionary) -> float:
    """How much of a word's use is as a verb, from 0 to 1, judged by how common its past form is."""
    base = word
    if word.endswith("ies"):
        base = word[:-3] + "y"
    elif word.endswith(("hes", "xes", "sses")):
        base = word[:-2]
    elif not word.endswith("ss"):
        base = word.removesuffix("s")
    rarities = dictionary.rarities
    stems = (base.removesuffix("e"), base + base[-1:], base.removesuffix("y") + "i")
    past = min(rarities.get(stem + "ed", math.inf) for stem in stems)
    if past == math.inf:
        # A word with no regular past form is an irregular verb if it has a form in -ing.
        is_verb = any(dictionary.tags.get(stem + "ing") == "VBG" for stem in (base, *stems[:2]))
        return _VERB_SHARE_IF_IRREGULAR * is_verb
    return min(2 / (1 + math.exp(past - rarities.get(base, UNLISTED_RARITY))), 1)
