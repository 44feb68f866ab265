"""Which spellings are one English word, and which words merely share a stem."""

import re
import zlib

# These are the regular differences between British and American spelling, and the commonest irregular ones. A
# word that only looks British, such as "promise", is respelt in all its forms, which does no harm.
_AMERICAN = {
    r"(?:(?<=\w[aeiou][glmnrst])|(?<=\w\w(?:i[cd]|r[dgn]|th)))is(?=(?:e[dsr]?|ers|ing|ation\w*)$)": "iz",
    r"(?<=\w\wl)ys(?=(?:e[dr]?|ers|ing)$)": "yz",
    r"(?:(?<=\w\w[bdgilmnpv])|(?<=^od))our(?=(?:s|ed|ers?|ings?|al|ful|less|hoods?|ites?|abl[ey]|y)?$)": "or",
    r"(?<=\w(?:[aeins]t|[ai]b|uv))re(?=s?$)": "er",
    r"(?<=\w\w[aoi]log)ue(?=s?$)|(?<=\wgram)me(?=s?$)": "",
    r"(?<=\w[vwsb]el)l(?=(?:[eo]rs?|ery)$)|(?<=^mo)u(?=ld)": "",
    r"(?<=^(?:def|off|lic)en)c(?=es?$)": "s",
    r"(?<=\w)ae(?=m[ioa]|di[ac]|sth|col|olog)|oe(?=stro|soph|dema|uvr)|(?<=^f)oe(?=t)|(?<=rh)oe": "e",
    r"(?<=^gr)ey(?=s?$)": "ay",
    r"(?<=^alumin)ium": "um",
    r"(?<=^s)c(?=eptic)": "k",
    r"(?<=^sul)ph": "f",
}
_BRITISH = re.compile("|".join(f"({pattern})" for pattern in _AMERICAN))
_REPLACEMENTS = ("", *_AMERICAN.values())
# Every rare word is tried, and this rules most out far sooner than the patterns above would.
_MAY_BE_BRITISH = re.compile(
    "i(?:s[eia]|ni)|l(?:ys|l[eo]r|ph)|o(?:u[rl]|gu|e)|res?$|mme|nces?$|ae|ey|cep"
).search

_DOTTED = re.compile(r"[A-Z][a-z]?(?:\.[A-Z][a-z]?)+\.?").fullmatch
_INFLECTION = re.compile(r"(?:ie[sd]|e[sd]|[ey]|s+)$")
_INFLECTION_OF_A_VERB = re.compile(r"(?:ie[sd]|e[sd]|[ey]|ings?|s+)$")


def american(word: str) -> str:
    """The word, which is in lower case, as it is spelt in the United States."""
    if not _MAY_BE_BRITISH(word):
        return word
    return _BRITISH.sub(lambda found: _REPLACEMENTS[found.lastindex or 0], word)


def without_full_stops(word: str) -> str:
    """U.S. becomes US, and Ph.D. becomes PhD."""
    return word.replace(".", "") if _DOTTED(word) else word


def sense_of(word: str, stem: str, is_noun: bool) -> int:
    """A number from 0 to 255 that tells apart the words of one stem, such as animal and animation.

    It stands for the letters that the stemmer removed, apart from an inflection. `is_noun` says whether the
    ending -ing makes a noun of this word, as it does in "marketing".
    """
    lemma = (_INFLECTION if is_noun else _INFLECTION_OF_A_VERB).sub("", word)
    suffix = lemma[len(stem) :].rstrip("s")
    # A last letter may be doubled before an inflection, as in "running".
    return 0 if suffix in ("", stem[-1:]) else zlib.crc32(suffix.encode()) % 255 + 1
