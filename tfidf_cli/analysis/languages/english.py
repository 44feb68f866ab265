"""Text in Latin and other spaced scripts: where words end, their normal forms and their classes."""

import math
import re
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from itertools import repeat

from tfidf_cli.analysis.languages.english_context import kinds_in_context
from tfidf_cli.analysis.languages.language import (
    UNLISTED_RARITY,
    Description,
    Language,
    general_rarity,
    package_folder,
    without_accents,
)
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array

LONGEST_WORD = 60
_IRREGULAR_VERBNESS = 0.2

_LETTER = r"\w\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e"
_LETTERS = f"[{_LETTER}]+"
_URL = r"""(?i:(?:https?|ftp|file)://|www\.)[!#-&*-;=?-~]*[\w/]
    | (?<!\w)@\w{2,30}
    | [\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+
    | (?:[a-z0-9-]{1,63}\.){1,5}(?:com|org|net|edu|gov|cn|uk)\b(?:/[!#-&*-;=?-~]*)?
    | (?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,4}/[!#-&*-;=?-~]+"""
# The first three choices change nothing, but settle the commonest pieces at once.
_WORD_OR_MARK = rf"""[A-Za-z]++(?![{_LETTER}\-&'’+\#/(]|\.\w)
    | [^{_LETTER}.'’]
    | \d++(?![{_LETTER}\-'’]|[.,:]\w)
    | (?:[A-Za-z]\.){{2,6}}(?![a-z])                                   # U.S.
    | (?:[A-Z]{{1,3}}/[A-Z0-9]{{1,2}}|[A-Z]{{1,2}}/[A-Z]{{3}})(?![\w+#/])  # TCP/IP, but not CPU/GPU
    | (?:[A-Z][a-z]?\d*){{1,8}}\((?:[A-Z][a-z]?\d*){{1,8}}\)\d+            # Ca(OH)2
    | \d(?:,\d){{1,5}}(?:-[A-Za-z]\w*)+                                  # 1,3-butadiene
    | \d+(?:[.,:]\d+)+(?!\w)
    | (?<=\w)['’](?i:s|ll|re|ve|d|m)\b
    | (?:(?<![\w.])\.(?=(?:NET|Net)\b))? {_LETTERS}
      (?: -{_LETTERS}
        | (?<=[A-Z])&[A-Z]\b                                           # AT&T
        | ['’](?!(?i:s|ll|re|ve|d|m)\b){_LETTERS}
        | (?<=\d)\.\d\w*                                               # GPT-3.5
        | \.(?i:js|ts|py|net|io|ai|com|org|cpp|sh|md|txt|json|xml|ya?ml|toml|html|css|exe|dll|php)\b
      )*
      (?: (?<=[A-Za-z])\+\+(?:\d\d\b)? | (?<=\b[A-Za-z])\# )?
    | ."""
_PIECES = re.compile(_WORD_OR_MARK, re.VERBOSE | re.DOTALL).findall
_PIECES_OR_URLS = re.compile(f"{_URL}\n|{_WORD_OR_MARK}", re.VERBOSE | re.DOTALL).findall
_MAY_HOLD_A_URL = re.compile(r"@|://|\.(?:[a-z]{2}|(?<=[Ww]{3}\.))").search
_IS_URL = re.compile(_URL, re.VERBOSE).fullmatch
_IS_QUANTITY = re.compile(
    r"[\W\d_]*\d[\W\d_]*(?:[a-z]{1,4}|[KMGT](?:B|Hz|bps|W)|m[LAV]|mAh|kW|kHz|dB|[AP]M)?|0x[\da-fA-F]+"
).fullmatch
_KANA = re.compile("([ぁ-ゟ]+|[ァ-ヺー]+)")
_UNCUT = re.compile(
    "(?P<katakana>[ァ-ヺ])|[ぁ-ゟ\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]|[가-힣]+[다요]$"
).match
_HAS_LETTER = re.compile(r"[^\W\d_]").search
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
    "UH": Kind.ADVERB,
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
_MAY_BE_VERB = frozenset((Kind.NOUN, Kind.PLURAL, Kind.GENERIC_NOUN, Kind.VERB_OR_NOUN))
_ACRONYMS_SPELT_AS_STOP_WORDS = {"US", "IT", "WHO"}


class English(Language):
    code, english_name = "en", "English"

    def cut(self, text: str) -> list[str]:
        return text.replace("\n", " \n ").split(" ")

    def pieces(self, substring: str) -> list[str]:
        if not substring.isascii() and len(runs := [run for run in _KANA.split(substring) if run]) > 1:
            return [piece for run in runs for piece in self.pieces(run)]
        if substring.isalpha() or len(substring) == 1:
            return [substring]
        if (word := substring[:-1]).isalpha() and substring[-1] in ",.;:)":
            return [word, substring[-1]]
        return (_PIECES_OR_URLS if _MAY_HOLD_A_URL(substring) else _PIECES)(substring)

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        return _stemmer(self.settings.stemmer, self.code, self.english_name)

    def normal_form(self, piece: str) -> str:
        """Folded and stemmed, with hyphens as spaces so that real-time is real time."""
        word, stemmer = piece[:LONGEST_WORD], self.settings.stemmer
        if "-" in word and all(parts := word.split("-")):
            return "".join(map(self.normal_form, parts))
        if word in _ACRONYMS_SPELT_AS_STOP_WORDS:
            return " " + word
        if (
            word[-1] == "s"
            and len(word) > 2
            and word[:-1].isupper()
            and word[-2].isalpha()
            and stemmer != "none"
        ):
            word = word[:-1]
        word = word.casefold() if word.isascii() else without_accents(word.casefold())
        if not word.isalpha():
            return " " + word.replace("’", "'")
        # Stemmers turn AWS and iOS into "aw" and "io"; a lemmatizer must see "ran".
        return " " + (self._stem(word) or word if len(word) >= (3 if stemmer == "lemma" else 4) else word)

    def describe(self, pieces: list[str]) -> Description:
        """One tight loop for each fact takes a third less time than one loop for them all."""
        lowered = [piece.lower().replace("’", "'") for piece in pieces]
        closed = list(map(closed_class, pieces, lowered, repeat(self.listed)))
        # Chinese text with no Latin word should not wait for the English word lists.
        tags = penn_tags() if None in closed else {}
        kinds = [
            _open_class(piece, lower, tags) if kind is None else kind
            for kind, piece, lower in zip(closed, pieces, lowered, strict=True)
        ]
        general = general_rarity("en") if max(kinds, default=0) >= Kind.NUMBER else {}
        rarity = list(map(general.get, lowered, repeat(UNLISTED_RARITY)))
        verbness = [
            _verbness(lower) if own < UNLISTED_RARITY and kind in _MAY_BE_VERB else 0.0
            for kind, lower, own in zip(kinds, lowered, rarity, strict=True)
        ]
        return Description(kinds, [""] * len(pieces), rarity, verbness)

    def in_context(self, tokens: Tokens) -> Array:
        return kinds_in_context(tokens)


def _stemmer(name: str, code: str, language: str) -> Callable[[str], str]:
    if name == "snowball" or (name == "porter" and code != "en"):
        import Stemmer

        return Stemmer.Stemmer(language.lower(), 0).stemWord
    if name == "porter":
        from nltk.stem.porter import PorterStemmer

        return PorterStemmer().stem
    if name == "lemma":
        import simplemma

        return lambda word: simplemma.lemmatize(word, lang=code).casefold()
    return str


@cache
def penn_tags() -> dict[str, str]:
    """Each English word's likeliest Penn Treebank tag, from the lexicon of Brill's tagger."""
    text = (package_folder("textblob") / "en" / "en-lexicon.txt").read_text("utf-8")
    fields = iter(text.rpartition(";;;")[2].partition("\n")[2].split())
    return dict(zip(fields, fields, strict=True))


def closed_class(word: str, lower: str, listed: dict[str, int]) -> int | None:
    """The class of a mark, a number, a letter or a stop word; None for other words."""
    if not word.isalpha():
        if not _HAS_LETTER(word):
            return Kind.NUMBER if any(map(str.isalnum, word)) else _PUNCTUATION.get(word, Kind.SYMBOL)
        if ("." in word or ":" in word or word[0] == "@") and _IS_URL(word):
            return Kind.URL
        if _IS_QUANTITY(word):
            return Kind.NUMBER
    if not word.isascii() and (script := _UNCUT(word)):
        # A run of these may be a whole clause, so it is counted but is never a keyword.
        return Kind.NOUN if script["katakana"] and len(word) > 1 else Kind.ADVERB
    if len(word) > LONGEST_WORD or word.isnumeric():
        return Kind.SYMBOL
    if lower in listed and word not in _ACRONYMS_SPELT_AS_STOP_WORDS:
        return listed[lower]
    if len(word) == 1:
        return Kind.LETTER if word.isupper() else Kind.FUNCTION
    return None


def _open_class(word: str, lower: str, tags: dict[str, str]) -> int:
    tag = tags.get(lower)
    if "-" in word and not word[-1].isdigit():
        last = _open_class(word.rpartition("-")[2], lower.rpartition("-")[2], tags)
        modifies = tag == "JJ" or word[0].isdigit() or last < Kind.NOUN or last == Kind.PARTICIPLE
        return Kind.ADJECTIVE if modifies else Kind.NOUN if last == Kind.VERB_OR_NOUN else last
    if not word[1:].islower() and (tag is None or len(word) <= 4 or not word.isupper()):
        return Kind.ACRONYM
    if tag == "JJ" and lower.endswith(("tion", "ment", "ness", "ity")):
        return Kind.NOUN  # the lexicon met it only as a modifier
    if tag is not None:
        return _BY_PENN_TAG.get(tag.partition("|")[0]) or Kind.ADVERB
    if word[0].isupper() or tags.get(word.capitalize()) == "NNP":
        return Kind.NAME
    if lower.endswith("s") and tags.get(lower[:-1]) in ("NN", "VB"):
        return Kind.PLURAL if tags[lower[:-1]] == "NN" else Kind.VERB
    for endings, kind in _BY_SUFFIX:
        if lower.endswith(endings):
            return kind
    return Kind.UNLISTED


@lru_cache(maxsize=1 << 15)
def _verbness(word: str) -> float:
    """How much of a word's use is as a verb, from 0 to 1, judged by how common its past form is."""
    base = word
    if word.endswith("ies"):
        base = word[:-3] + "y"
    elif word.endswith(("hes", "xes", "sses")):
        base = word[:-2]
    elif not word.endswith("ss"):
        base = word.removesuffix("s")
    rarity = general_rarity("en")
    stems = (base.removesuffix("e"), base + base[-1:], base.removesuffix("y") + "i")
    past = min([rarity.get(stem + "ed", math.inf) for stem in stems])
    if past == math.inf:  # irregular, or no verb
        tags = penn_tags()
        return _IRREGULAR_VERBNESS * ("VBG" in [tags.get(stem + "ing") for stem in (base, *stems[:2])])
    return min(2 / (1 + math.exp(past - rarity.get(base, UNLISTED_RARITY))), 1)
