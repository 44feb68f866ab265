"""The class of a Chinese word out of context, from its tag in jieba's dictionary."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from tfidf_cli.analysis.languages.chinese.characters import DEMONSTRATIVES, MEASURE_WORDS
from tfidf_cli.analysis.languages.chinese.morphology import Cuts
from tfidf_cli.lexicon.word_classes import WordClass

_BY_TAG = {
    "n": WordClass.ZH_NOUN,
    "nr": WordClass.ZH_PERSON,
    "ns": WordClass.ZH_PLACE,
    "nt": WordClass.ZH_NAME,
    "nz": WordClass.ZH_NAME,
    "j": WordClass.ZH_NAME,
    "vn": WordClass.ZH_VERBAL_NOUN,
    "an": WordClass.ZH_VERBAL_NOUN,
    "v": WordClass.ZH_VERB,
    "a": WordClass.ZH_ADJECTIVE,
    "z": WordClass.ZH_ADJECTIVE,
    "b": WordClass.ZH_MODIFIER,
    "i": WordClass.ZH_IDIOM,
    "l": WordClass.ZH_IDIOM,
    "x": WordClass.ZH_NEW_WORD,
    **dict.fromkeys("dfmqst", WordClass.ZH_CIRCUMSTANCE),
}
_CHARACTER_BY_TAG = {
    **dict.fromkeys("nx", WordClass.ZH_NOUN_CHARACTER),
    "v": WordClass.ZH_VERB_CHARACTER,
    **dict.fromkeys("abghjkqz", WordClass.ZH_OTHER_CHARACTER),
}
# This is a verb with a particle (坐在) or a measure (蒸一锅), or one that is asked as a question (值不值得).
_IS_GRAMMAR = re.compile(r".{1,2}[在到于着了过给]|.一.|(.)[不没]\1.?").fullmatch
_NUMERAL = "零一二两三四五六七八九十百千万亿几数半"
_UNIT = "公里|千米|公斤|分钟|小时|星期|美元|[平立]方(?:米|公里)|公顷|[年月日天岁元倍点分周米吨克斤亩里]"
_OPENS_A_QUANTITY = frozenset(f"第{DEMONSTRATIVES}{_NUMERAL}多余美元百同另好上近")
# 二次元, 二元 and 三元 are terms, and not amounts.
_IS_QUANTITY = re.compile(
    f"(?!二[元次]|[一三]元)(?:[第{DEMONSTRATIVES}同另好]|[上近](?=[十百千万亿]))?"
    f"[{_NUMERAL}多余]+[{MEASURE_WORDS}]?多?(?:{_UNIT})?|[万亿]?(?:美元|元)|百分之.+"
).fullmatch
# These point at a thing, or at a stretch of time, without naming it: 这幅, 另一些 and 前段时间.
_POINTS = re.compile(
    f"[{DEMONSTRATIVES}]一?[{MEASURE_WORDS}]|本[场次届轮期项]|[{DEMONSTRATIVES}一前有]*[段些](?:时间|日子|时候)"
).fullmatch


def class_of(word: str, tag: str, listed: Mapping[str, int]) -> int:
    # A name such as 三台 only looks like an amount.
    if word[0] in _OPENS_A_QUANTITY and _IS_QUANTITY(word) and not (tag in ("ns", "nz") and len(word) == 2):
        return WordClass.NUMBER
    if len(word) == 1:
        return _CHARACTER_BY_TAG.get(tag[0], WordClass.ADVERB)
    # Two stop words make a stop word, as 今天 and 下午 do, whatever tag the dictionary has for the pair.
    if _POINTS(word) or (
        listed.get(word[:2]) == listed.get(word[2:]) == WordClass.FUNCTION and len(word) > 3
    ):
        return WordClass.FUNCTION
    if tag[0] in "vlmx" and _IS_GRAMMAR(word):
        return WordClass.ADVERB
    return _BY_TAG.get(tag[:2]) or _BY_TAG.get(tag[0], WordClass.ADVERB)


def reliable_tags(frequencies: Mapping[str, int], tags: Mapping[str, str], cuts: Cuts) -> dict[str, str]:
    """Tags a word as unknown (x) if its two halves would meet more often by mere chance than it occurs.

    Such an entry is an accident of how the dictionary was made, and so is its tag: it has 太多 as a place.
    """
    total = sum(frequencies.values())
    accidents = (
        word
        for word, first, rest in cuts
        if frequencies[first] * frequencies[rest] > frequencies[word] * total
    )
    return {**tags, **dict.fromkeys(accidents, "x")}


def name_evidence_in(tags: Mapping[str, str]) -> dict[str, float]:
    """For each character, the logarithm of how much commoner it is in people's names than in other words.

    The sum over a new word's characters is a naive Bayes classifier's verdict on whether it is a name.
    """
    words = {word: tag.startswith("nr") for word, tag in tags.items() if len(word) > 1}
    in_names = Counter("".join(word for word, is_name in words.items() if is_name))
    elsewhere = Counter("".join(word for word, is_name in words.items() if not is_name))
    scale = elsewhere.total() / in_names.total()
    # Half an occurrence is added to each count, so that a rare character proves little.
    return {
        character: math.log(scale * (in_names[character] + 0.5) / (elsewhere[character] + 0.5))
        for character in tags
        if len(character) == 1
    }
