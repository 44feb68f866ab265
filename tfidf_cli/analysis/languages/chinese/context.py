"""Corrects the classes of Chinese words from their neighbours. The dictionary has one class for each word."""

from tfidf_cli.analysis.languages.chinese.characters import MEASURE_WORDS
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import is_one_of, where_true
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.strings import CharacterSet
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

BEFORE_A_MEASURE_WORD = ClassSet("number determiner")
MEASURES = CharacterSet(MEASURE_WORDS)
_AND_MORE = CharacterSet("多余")  # These round a number up, as in 两个多小时.
_COLONS = keys_of([":", "："])
_MAY_INTRODUCE_SPEECH = ClassSet("zh_verb zh_verb_character zh_other_character")


def classify(tokens: Tokens) -> None:
    classes = tokens.word_class
    # In 这道工序 and 3 种药剂, 道 and 种 are measure words.
    counted = where_true(BEFORE_A_MEASURE_WORD.has(classes[:-1]) & (classes[1:] >= WordClass.ADVERB)) + 1
    initials = tokens.lexemes.normal_forms.initials(tokens.lexeme[counted])
    is_measure = MEASURES.has(initials) | (
        _AND_MORE.has(initials) & (classes[counted - 1] == WordClass.NUMBER)
    )
    classes[counted[is_measure & (tokens.lengths(counted) == 1)]] = WordClass.DETERMINER

    # In 宝玉笑道：“…”, what stands before the quotation is a verb of speech.
    if len(colons := where_true((classes[:-1] == WordClass.COMMA) & (classes[1:] == WordClass.OPENING))):
        verbs = colons[is_one_of(tokens.key[colons], _COLONS)] - 1
        classes[verbs[_MAY_INTRODUCE_SPEECH.has(classes[verbs])]] = WordClass.VERB
