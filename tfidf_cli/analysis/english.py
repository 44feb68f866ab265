"""Text in Latin and other spaced scripts: where words end, their normal forms and their classes."""

import math
import re
from collections.abc import Callable

from tfidf_cli.analysis import lexicons
from tfidf_cli.analysis.word_classes import IS_CONTENT, Kind

LONGEST_WORD = 60
_IRREGULAR_VERBNESS = 0.2

_LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e]+"
_URL = r"""(?i:(?:https?|ftp|file)://|www\.)[!#-&*-;=?-~]*[\w/]
    | [\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+
    | (?:[a-z0-9-]{1,63}\.){1,5}(?:com|org|net|edu|gov|cn|uk)\b(?:/[!#-&*-;=?-~]*)?
    | (?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,4}/[!#-&*-;=?-~]+"""
_PIECE = re.compile(
    rf"""{_URL}
    | (?:[A-Za-z]\.){{2,6}}(?![a-z])                                   # U.S.
    | (?:[A-Z]{{1,3}}/[A-Z0-9]{{1,2}}|[A-Z]{{1,2}}/[A-Z]{{3}})(?![\w+#/])  # TCP/IP, but not CPU/GPU
    | \d+(?:[.,:]\d+)+(?!\w)
    | (?<=\w)['’](?i:s|ll|re|ve|d|m)\b
    | (?:(?<![\w.])\.(?=(?:NET|Net)\b))? {_LETTERS}
      (?: [-‐‑]{_LETTERS}
        | (?<=[A-Z])&[A-Z]\b                                           # AT&T
        | ['’](?!(?i:s|ll|re|ve|d|m)\b){_LETTERS}
        | (?<=\d)\.\d\w*                                               # GPT-3.5
        | \.(?i:js|ts|py|net|io|ai|com|org|cpp|sh|md|txt|json|xml|ya?ml|toml|html|css|exe|dll|php)\b
      )*
      (?: (?<=[A-Za-z])\+\+(?:\d\d\b)? | (?<=\b[A-Za-z])\# )?
    | .""",
    re.VERBOSE | re.DOTALL,
)
_IS_URL = re.compile(_URL, re.VERBOSE).fullmatch
_IS_QUANTITY = re.compile(
    r"[\W\d_]*\d[\W\d_]*(?:[a-z]{1,4}|[KMGT](?:B|Hz|bps|W)|m[LAV]|mAh|kW|kHz|dB|[AP]M)?|0x[\da-fA-F]+"
).fullmatch
_HYPHEN = re.compile("[-‐‑]")
_PUNCTUATION = {
    "\n": Kind.LINE_END,
    **dict.fromkeys(".!?。！？…", Kind.FULL_STOP),
    **dict.fromkeys(",;:，；：、", Kind.COMMA),
    **dict.fromkeys("([（【《〈「『“‘", Kind.OPENING),
    **dict.fromkeys(")]）】》〉」』”", Kind.CLOSING),
}
_BY_PENN_TAG = {
    "NN": Kind.NOUN,
    "FW": Kind.NOUN,
    "NNS": Kind.PLURAL,
    "NNP": Kind.NAME,
    "NNPS": Kind.NAME,
    "JJ": Kind.ADJECTIVE,
    "JJR": Kind.GENERIC_MODIFIER,
    "JJS": Kind.GENERIC_MODIFIER,
    "VBG": Kind.GERUND,
    "VBN": Kind.PARTICIPLE,
    "VBD": Kind.PARTICIPLE,
    "VB": Kind.VERB_OR_NOUN,
    "VBP": Kind.VERB_OR_NOUN,
    "VBZ": Kind.VERB,
    "RB": Kind.ADVERB,
    "RBR": Kind.ADVERB,
    "RBS": Kind.ADVERB,
    "CD": Kind.NUMBER,
}
_BY_SUFFIX = (
    (("ly",), Kind.ADVERB),
    (("ing",), Kind.GERUND),
    (("ed",), Kind.PARTICIPLE),
    (("al", "ic", "ive", "ous", "able", "ible", "less", "ful", "ar"), Kind.ADJECTIVE),
    (("izes", "ises", "ifies"), Kind.VERB),
    (("tion", "sion", "ity", "ment", "ness", "ism", "er", "or", "ance", "ence"), Kind.NOUN),
    (("tions", "ities", "ments", "ers", "ors"), Kind.PLURAL),
)
_ACRONYMS_SPELT_AS_STOP_WORDS = {"US", "IT", "WHO"}


def pieces(chunk: str) -> list[str]:
    """Split text that has no spaces or Chinese. The pieces cover every character."""
    return [chunk] if chunk.isalpha() else _PIECE.findall(chunk)


def stemmer(name: str) -> Callable[[str], str]:
    if name == "snowball":
        import Stemmer

        return Stemmer.Stemmer("english", 0).stemWord
    if name == "porter":
        from nltk.stem.porter import PorterStemmer

        return PorterStemmer().stem
    if name == "lemma":
        import simplemma

        return lambda word: simplemma.lemmatize(word, lang="en").casefold()
    return str


def normal_form(word: str, stem: Callable[[str], str], shortest_stemmed: int) -> str:
    """Folded and stemmed, with hyphens as spaces so that "real-time" is "real time"."""
    if word in _ACRONYMS_SPELT_AS_STOP_WORDS:
        return word
    if not word.isalpha():
        parts = _HYPHEN.split(word)
        if len(parts) > 1 and all(parts):
            return " ".join(normal_form(part, stem, shortest_stemmed) for part in parts)
    if stem is not str and len(word) > 2 and word[-1] == "s" and word[:-1].isupper():
        word = word[:-1]
    word = word.casefold().replace("’", "'")
    return (stem(word) or word) if shortest_stemmed <= len(word) and word.isalpha() else word


def kind_of(word: str, stop_words: bool) -> Kind:
    """The class that a piece has out of context."""
    if not word.isalpha():
        if not any(map(str.isalnum, word)):
            return _PUNCTUATION.get(word, Kind.SYMBOL)
        if _IS_URL(word):
            return Kind.URL
        if _IS_QUANTITY(word) or not any(map(str.isalpha, word)):
            return Kind.NUMBER
    if len(word) > LONGEST_WORD:
        return Kind.SYMBOL
    lower = word.lower().replace("’", "'")
    listed = lexicons.listed_words("english").get(lower)
    if listed is not None and word not in _ACRONYMS_SPELT_AS_STOP_WORDS:
        return listed if stop_words or IS_CONTENT[listed] or lower[0] == "'" else Kind.GENERIC_MODIFIER
    if len(word) == 1:
        return Kind.LETTER if word.isupper() else Kind.FUNCTION
    return _open_class(word, lower)


def _open_class(word: str, lower: str) -> Kind:
    tags = lexicons.penn_tags()
    tag = tags.get(lower)
    if "-" in word and not word[-1].isdigit():
        last = _open_class(word.rpartition("-")[2], lower.rpartition("-")[2])
        modifies = tag == "JJ" or word[0].isdigit() or not IS_CONTENT[last] or last == Kind.PARTICIPLE
        return Kind.ADJECTIVE if modifies else Kind.NOUN if last == Kind.VERB_OR_NOUN else last
    if not word[1:].islower() and (tag is None or len(word) <= 4 or not word.isupper()):
        return Kind.ACRONYM
    if tag == "JJ" and lower.endswith(("tion", "ment", "ness", "ity")):
        return Kind.NOUN  # the lexicon met it only as a modifier
    if tag is not None:
        return _BY_PENN_TAG.get(tag.partition("|")[0], Kind.ADVERB if tag != "UH" else Kind.UNLISTED)
    if word[0].isupper() or tags.get(word.capitalize()) == "NNP":
        return Kind.NAME
    if lower.endswith("s") and tags.get(lower[:-1]) in ("NN", "VB"):
        return Kind.PLURAL if tags[lower[:-1]] == "NN" else Kind.VERB
    return next((kind for endings, kind in _BY_SUFFIX if lower.endswith(endings)), Kind.UNLISTED)


def verbness(word: str) -> float:
    """How much of a word's use is as a verb, from 0 to 1, judged by how common its past form is."""
    base = word.lower()
    if base.endswith("s") and not base.endswith("ss"):
        base = re.sub("(?<=[hxs])es$|s$", "", base.replace("ies", "ys") if base.endswith("ies") else base)
    rarity = lexicons.general_rarity("en")
    stems = (base.removesuffix("e"), base + base[-1:], base.removesuffix("y") + "i")
    past = min(rarity.get(stem + "ed", math.inf) for stem in stems)
    if past == math.inf:  # irregular, or no verb
        is_verb = any(lexicons.penn_tags().get(stem + "ing") == "VBG" for stem in (base, *stems[:2]))
        return _IRREGULAR_VERBNESS * is_verb
    return min(2 / (1 + math.exp(past - rarity.get(base, lexicons.UNLISTED_RARITY))), 1)
