"""French, German, Spanish, Portuguese, Italian, Dutch and Russian: one class, and a table.

Stems are Snowball's, rarity is wordfreq's, and simplemma's dictionaries tell verbs from other words.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar

from tfidf_cli.analysis.languages.builtin_lists import listed_words
from tfidf_cli.analysis.languages.english import English
from tfidf_cli.analysis.languages.english.classes import LONGEST_WORD, closed_class
from tfidf_cli.analysis.languages.stemming import without_accents
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import after, before
from tfidf_cli.lexicon import sources
from tfidf_cli.lexicon.dictionary import Dictionary
from tfidf_cli.lexicon.word_classes import ENDS_SENTENCE, ClassSet, WordClass


@dataclass(frozen=True)
class Grammar:
    english_name: str  # This also names its Snowball stemmer.
    # Each infinitive ending, with the endings that only a verb can take in its place. "Parler" is a verb
    # because "parlera" is a form of it, and "hiver" is none.
    infinitives: dict[str, str]
    adverb_endings: tuple[str, ...] = ()
    adjective_endings: tuple[str, ...] = ()  # They are needed only where adjectives stand before the noun.
    # Each feminine ending that the stemmer keeps apart from its masculine one.
    masculine_endings: dict[str, str] = field(default_factory=dict)
    elides_any_stop_word: bool = False  # Italian has dov'è for "dove è", and anch'io for "anche io".
    links_nouns: bool = False
    capitalises_nouns: bool = False
    stems_lemmas: bool = False  # Set this where the stemmer alone often parts a plural from its singular.
    telltale_letters: str = ""


GRAMMARS = {
    "fr": Grammar(
        "French",
        {"er": "era", "ir": "issait ait", "oir": "ait", "re": "ra"},
        ("ement", "mment"),
        masculine_endings={"trice": "teur", "euse": "eur", "ière": "ier", "onne": "on", "enne": "en"},
        links_nouns=True,
    ),
    "de": Grammar(
        "German",
        {"en": "t et", "ln": "lt", "rn": "rt"},
        ("weise",),
        masculine_endings={
            stem + ending: stem for stem in ("er", "ent", "ist", "or") for ending in ("in", "innen")
        },
        capitalises_nouns=True,
    ),
    "es": Grammar("Spanish", {"ar": "aba", "er": "ía", "ir": "ía"}, ("mente",), links_nouns=True),
    "pt": Grammar("Portuguese", {"ar": "ava", "er": "ia", "ir": "ia"}, ("mente",), links_nouns=True),
    "it": Grammar(
        "Italian",
        {"are": "ava", "ere": "eva", "ire": "iva"},
        ("mente",),
        masculine_endings={"trice": "tore", "trici": "tori", "oressa": "ore", "oresse": "ori"},
        elides_any_stop_word=True,
        links_nouns=True,
        stems_lemmas=True,
    ),
    "nl": Grammar(
        "Dutch", {"en": ""}, adjective_endings=("lijk", "isch", "ig", "baar", "ief"), stems_lemmas=True
    ),
    "ru": Grammar(
        "Russian",
        {"ть": "л", "ться": "лся", "ти": ""},
        ("ски",),
        ("ый", "ий", "ой"),
        telltale_letters="\u0400-\u04ff",
    ),
}
_ELIDED = re.compile(r"(\W*)([^\W\d]{1,7}['’])(\w.*)").fullmatch
_BEFORE_A_NOUN = ClassSet("determiner generic_modifier adjective number of preposition")
_BEFORE_A_VERB = ClassSet("subject auxiliary to be")
_MAY_BE_A_NOUN = ClassSet("verb_or_noun adverb")


class European(English):
    """It finds the ends of words as English does, and classifies them by its grammar."""

    grammar: ClassVar[Grammar]

    def split(self, substring: str) -> list[str]:
        """An elided article is a word of its own, as in l'eau."""
        if (found := _ELIDED(substring)) and self.headword(found[2]) in self.listed:
            return [*found[1], found[2], *self.split(found[3])]
        return super().split(substring)

    @cached_property
    def listed(self) -> dict[str, int]:
        listed = super().listed
        if not self.grammar.elides_any_stop_word:
            return listed
        elided = (word[:-1] + "'" for word in listed if len(word) > 2 and word[-1] in "aeio")
        return dict.fromkeys(elided, WordClass.FUNCTION) | listed

    def read_dictionary(self) -> Dictionary:
        return Dictionary(rarities=sources.word_rarities(self.code))

    def consulted_for(self, headword: str) -> tuple[str, ...]:
        return ()

    def normal_form(self, spelling: str) -> str:
        word = spelling[:LONGEST_WORD]
        if "-" in word and all(words := word.split("-")):
            return "".join(map(self.normal_form, words))
        # The accents go last, because a stemmer needs them.
        stem = word = self.headword(word)
        if word.isalpha() and len(word) > 3 and word not in self.listed:
            if self.options.stemmer != "none":
                word = self.standard_spelling(word)
            by_lemma = self.grammar.stems_lemmas and self.options.stemmer != "none"
            stem = self._stem((self._lemma(word) or word).lower() if by_lemma else word)
        # A very short stem would make one word of "lait" and "la".
        return " " + without_accents((stem if len(stem) > 2 else word).casefold())

    def standard_spelling(self, word: str) -> str:
        """A feminine noun or adjective is counted as its masculine, if the dictionary has one."""
        singular = word.removesuffix("s")
        for feminine, ending in self.grammar.masculine_endings.items():
            if singular.endswith(feminine) and self._lemma(
                masculine := singular.removesuffix(feminine) + ending
            ):
                return masculine
        return word

    def sense(self, headword: str, normal_form: str, dictionary: Dictionary) -> int:
        return 0  # The rule for English would take a gender or a case for another word.

    @cached_property
    def _lemma(self) -> Callable[[str], str | None]:
        """Gives a word's lemma, or None if simplemma's dictionary lacks the word."""
        from simplemma.strategies import DictionaryLookupStrategy
        from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

        # The usual form of a dictionary takes up to ten times the memory, in every worker.
        return partial(DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY).get_lemma, lang=self.code)

    @cached_property
    def _english_stop_words(self) -> set[str]:
        listed = {} if self.options.replace_stopwords else listed_words("en")
        return {word for word, word_class in listed.items() if word_class < WordClass.NOUN}

    def classify(self, spelling: str, headword: str, tag: str, dictionary: Dictionary) -> int:
        closed = closed_class(spelling, headword, self.listed)
        return self._open_class(spelling, headword) if closed is None else closed

    def _open_class(self, word: str, headword: str) -> int:
        grammar = self.grammar
        if not word[1:].islower() and "-" not in word:
            return WordClass.ACRONYM
        if "-" in headword and self.listed.get(headword.rpartition("-")[2]) == WordClass.SUBJECT:
            return WordClass.VERB  # French puts the subject after a verb, as in explique-t-il.
        lemma = self._lemma(word if grammar.capitalises_nouns else headword)
        if lemma is None:
            if headword in self._english_stop_words:
                return WordClass.FUNCTION
            if word.islower() and word.endswith(grammar.adverb_endings):
                return WordClass.ADVERB
            return (
                WordClass.NAME if word[0].isupper() and not grammar.capitalises_nouns else WordClass.UNLISTED
            )
        if lemma[0].isupper():
            return WordClass.NOUN if grammar.capitalises_nouns else WordClass.NAME
        if headword.endswith(grammar.adverb_endings):
            return WordClass.ADVERB
        if self._is_verb(lemma):
            return (
                WordClass.VERB if lemma == headword or grammar.capitalises_nouns else WordClass.VERB_OR_NOUN
            )
        is_adjective = grammar.capitalises_nouns or lemma.endswith(grammar.adjective_endings)
        return WordClass.ADJECTIVE if is_adjective else WordClass.NOUN

    def _is_verb(self, lemma: str) -> bool:
        for ending, forms in self.grammar.infinitives.items():
            if lemma.endswith(ending):
                stem = lemma.removesuffix(ending)
                if not forms or any(self._lemma(stem + form) == lemma for form in forms.split()):
                    return True
        return False

    def classify_in_context(self, tokens: Tokens) -> None:
        """A verb's form is a noun after an article or a preposition, as in "la marche" and "en marche"."""
        usual, is_spaced = tokens.word_class, tokens.is_spaced
        left, settled = before(usual), usual.copy()
        settled[usual == WordClass.VERB_OR_NOUN] = WordClass.VERB
        settled[_MAY_BE_A_NOUN.has(usual) & is_spaced & _BEFORE_A_NOUN.has(left)] = WordClass.NOUN
        has_article = (left == WordClass.DETERMINER) & (after(usual) != WordClass.DETERMINER)
        settled[(usual == WordClass.VERB) & has_article] = WordClass.NOUN
        is_common_noun = (usual == WordClass.NOUN) & is_spaced & ~tokens.is_capitalised
        settled[is_common_noun & _BEFORE_A_VERB.has(left)] = WordClass.VERB
        if not self.grammar.capitalises_nouns:
            needs_capital = ENDS_SENTENCE.has(left) | (left == WordClass.OPENING) | tokens.in_heading
            is_open_class = (
                (usual >= WordClass.ADVERB) & (usual != WordClass.ACRONYM) & (usual != WordClass.LETTER)
            )
            settled[tokens.is_capitalised & ~needs_capital & is_open_class] = WordClass.NAME
        tokens.word_class = settled


def _language_of(code: str, grammar: Grammar) -> type[European]:
    attributes = {
        "code": code,
        "grammar": grammar,
        "english_name": grammar.english_name,
        "links_nouns": grammar.links_nouns,
        "telltale_letters": grammar.telltale_letters,
    }
    return type(grammar.english_name, (European,), attributes)


EUROPEAN = tuple(_language_of(code, grammar) for code, grammar in GRAMMARS.items())
