"""Makes one token of a negation and the word that it negates, so that 不耐用 is never counted as 耐用."""

import numpy as np

from tfidf_cli.analysis.languages import by_language
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices, is_one_of, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass, is_content

_MOST_WORDS_BETWEEN = 2  # There are two in 不 是 很 耐用.
_MAY_STAND_BETWEEN = ClassSet("adverb function be subordinator")
# After these words a negation denies nothing, as in "not only durable, but cheap". "Onli" is a stem.
_CANCELS_A_NEGATION = keys_of(["onli", "only", "just", "只", "只是", "了", "过"])
# These pairs of words only strengthen a negation.
_AT_ALL = (
    keys_of(["at", "du", "the", "per", "del", "para"]),
    keys_of(["all", "tout", "least", "niente", "tutto", "nada"]),
)
_NO = keys_of(["no"])
_SAYS_IT_IS_LACKING = keys_of(["没", "没有", "毫无", "no"])
_GENERIC = ClassSet("generic_modifier generic_noun zh_generic_verb zh_generic_noun")
_PREDICATE = ClassSet(
    "verb verb_or_noun adjective participle gerund generic_modifier zh_verb zh_verbal_noun zh_adjective "
    "zh_modifier zh_idiom zh_verb_character zh_other_character zh_generic_verb"
)
_ENGLISH_VERB = ClassSet("verb verb_or_noun")
_MAY_BE_AN_ENGLISH_NOUN = _ENGLISH_VERB | ClassSet("noun unlisted")
_ADJECTIVE_CLASS = by_language("adjective_class")


def join_negations(tokens: Tokens, keeps_verbs: bool) -> None:
    negations, negated = _negated_words(tokens)
    if not len(negations):
        return
    # A negated word is an adjective. But "does not provide" is as much a verb as "provide", and says as
    # little.
    own_classes = tokens.word_class[negated]
    is_verb = _ENGLISH_VERB.has(own_classes)
    classes = np.where(
        is_verb, WordClass.VERB, _ADJECTIVE_CLASS[tokens.lexemes.language[tokens.lexeme[negated]]]
    )
    classes = np.where(_GENERIC.has(own_classes), own_classes, classes)
    drop_reasons = tokens.drop_reason[negated]
    if not keeps_verbs:
        drop_reasons[is_verb & (drop_reasons == DropReason.KEPT)] = DropReason.PART_OF_SPEECH
    joined = tokens.join(negations, negated, classes, "a")
    tokens.drop_reason[joined] = drop_reasons


def _negated_words(tokens: Tokens) -> tuple[Indices, Indices]:
    """Each negation, and the word that it negates."""
    classes, keys = tokens.word_class, tokens.key
    negations = where_true(
        (classes == WordClass.NEGATION) | ((classes == WordClass.DETERMINER) & (keys == _NO))
    )
    if not len(negations):
        return negations, negations
    words = negations + 1
    # There may be one word before the pair, as in "not in the least".
    for first in (words, words + (classes[words] == WordClass.PREPOSITION)):
        firsts, seconds = keys[first], keys.take(first + 1, mode="clip")
        is_at_all = ((_AT_ALL[0][:, None] == firsts) & (_AT_ALL[1][:, None] == seconds)).any(axis=0)
        words = np.where(is_at_all, first + 2, words)
    for _ in range(_MOST_WORDS_BETWEEN):
        words += _MAY_STAND_BETWEEN.has(classes[words])
    # In "not water resistant", the adjective is what is negated.
    before_adjective = classes.take(words + 1, mode="clip") == WordClass.ADJECTIVE
    words += _MAY_BE_AN_ENGLISH_NOUN.has(classes[words]) & before_adjective & ~tokens.is_listed[words]

    is_negated = _PREDICATE.has(classes[words]) & (keys[negations] != _NO)
    # A noun is taken only where it stands alone, so that 没有向量数据库 leaves 向量数据库 whole.
    stands_alone = is_content(classes[words]) & ~is_content(classes.take(words + 1, mode="clip"))
    is_negated |= stands_alone & ~tokens.is_listed[words]
    languages = tokens.lexemes.language
    is_negated &= languages[tokens.lexeme[words]] == languages[tokens.lexeme[negations]]
    is_cancelled = is_one_of(keys[negations + 1], _CANCELS_A_NEGATION)
    is_negated &= is_one_of(keys[negations], _SAYS_IT_IS_LACKING) | ~is_cancelled
    return negations[is_negated], words[is_negated]
