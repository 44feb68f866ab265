"""French, German, Spanish, Portuguese, Italian, Dutch and Russian: one class, and a table.

Stems are Snowball's, rarity is wordfreq's, and simplemma's dictionaries tell verbs from other words.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from tfidf_cli.analysis.languages.english import LONGEST_WORD, English, closed_class
from tfidf_cli.analysis.languages.english_context import in_heading
from tfidf_cli.analysis.languages.language import (
    UNLISTED_RARITY,
    Description,
    general_rarity,
    without_accents,
)
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import ENDS_SENTENCE, Kind, among
from tfidf_cli.arrays import Array, after, before


@dataclass(frozen=True)
class Grammar:
    english_name: str  # which also names its stemmer
    # Each infinitive ending, with an ending that only a verb can take in its place: "parler" is a verb
    # because "parlera" is a form of it, and "hiver" is none.
    infinitives: dict[str, str]
    adverbs: tuple[str, ...] = ()  # endings
    adjectives: tuple[str, ...] = ()  # endings of the lemma, where adjectives stand before the noun
    links_nouns: bool = False  # "pomme de terre"
    capitalises_nouns: bool = False
    stems_lemmas: bool = False  # where the stemmer alone often parts a plural from its singular


GRAMMARS = {
    "fr": Grammar(
        "French",
        {"er": "era", "ir": "issait ait", "oir": "ait", "re": "ra"},
        ("ement", "mment"),
        links_nouns=True,
    ),
    "de": Grammar("German", {"en": "t et", "ln": "lt", "rn": "rt"}, ("weise",), capitalises_nouns=True),
    "es": Grammar("Spanish", {"ar": "aba", "er": "ía", "ir": "ía"}, ("mente",), links_nouns=True),
    "pt": Grammar("Portuguese", {"ar": "ava", "er": "ia", "ir": "ia"}, ("mente",), links_nouns=True),
    "it": Grammar(
        "Italian", {"are": "ava", "ere": "eva", "ire": "iva"}, ("mente",), links_nouns=True, stems_lemmas=True
    ),
    "nl": Grammar("Dutch", {"en": ""}, adjectives=("lijk", "isch", "ig", "baar", "ief"), stems_lemmas=True),
    "ru": Grammar("Russian", {"ть": "л", "ться": "лся", "ти": ""}, ("ски",), ("ый", "ий", "ой")),
}
_ELIDED = re.compile(r"(\W*)([^\W\d]{1,7}['’])(\w.*)").fullmatch
_BEFORE_A_NOUN = among(Kind.DETERMINER, Kind.GENERIC_MODIFIER, Kind.ADJECTIVE, Kind.NUMBER)
_GOVERNS = among(Kind.OF, Kind.PREPOSITION)
_DOUBTFUL = among(Kind.VERB_OR_NOUN, Kind.ADVERB)
_BEFORE_A_VERB = among(Kind.SUBJECT, Kind.AUXILIARY, Kind.TO, Kind.BE)


class European(English):
    """It finds words as English does."""

    grammar: ClassVar[Grammar]

    def pieces(self, substring: str) -> list[str]:
        """An elided article is a word of its own: l'eau."""
        if (found := _ELIDED(substring)) and found[2].lower().replace("’", "'") in self.listed:
            return [*found[1], found[2], *self.pieces(found[3])]
        return super().pieces(substring)

    def normal_form(self, piece: str) -> str:
        word = piece[:LONGEST_WORD]
        if "-" in word and all(parts := word.split("-")):
            return "".join(map(self.normal_form, parts))
        word = word.lower().replace("’", "'")
        # A stemmer needs the accents, and would make one word of "lait" and "la".
        stem = word
        if word.isalpha() and len(word) > 3 and word not in self.listed:
            lemmatise = self.grammar.stems_lemmas and self.settings.stemmer != "none"
            stem = self._stem((self._lemma(word) or word).lower() if lemmatise else word)
        return " " + without_accents((stem if len(stem) > 2 else word).casefold())

    @cached_property
    def _lemma(self) -> "Lemma":
        return Lemma(self.code)

    @cached_property
    def _quoted_english(self) -> set[str]:
        return {word for word, kind in English(self.settings).listed.items() if kind < Kind.NOUN}

    def describe(self, pieces: list[str]) -> Description:
        lowered, general = [piece.lower().replace("’", "'") for piece in pieces], general_rarity(self.code)
        kinds = [
            kind
            if (kind := closed_class(piece, lower, self.listed)) is not None
            else self._open_class(piece, lower)
            for piece, lower in zip(pieces, lowered, strict=True)
        ]
        rarity = [general.get(lower.casefold(), UNLISTED_RARITY) for lower in lowered]
        return Description(kinds, [""] * len(pieces), rarity, [0.0] * len(pieces))

    def _open_class(self, word: str, lower: str) -> int:
        grammar = self.grammar
        if not word[1:].islower() and "-" not in word:
            return Kind.ACRONYM
        lemma = self._lemma(word if grammar.capitalises_nouns else lower)
        if "-" in lower and self.listed.get(lower.rpartition("-")[2]) == Kind.SUBJECT:
            return Kind.VERB  # explique-t-il
        if lemma is None:
            if lower in self._quoted_english:
                return Kind.FUNCTION
            return Kind.NAME if word[0].isupper() and not grammar.capitalises_nouns else Kind.UNLISTED
        if lemma[0].isupper():
            return Kind.NOUN if grammar.capitalises_nouns else Kind.NAME
        if lower.endswith(grammar.adverbs):
            return Kind.ADVERB
        if self._is_verb(lemma):
            return Kind.VERB if lemma == lower or grammar.capitalises_nouns else Kind.VERB_OR_NOUN
        return (
            Kind.ADJECTIVE if grammar.capitalises_nouns or lemma.endswith(grammar.adjectives) else Kind.NOUN
        )

    def _is_verb(self, lemma: str) -> bool:
        for ending, forms in self.grammar.infinitives.items():
            if lemma.endswith(ending):
                stem = lemma.removesuffix(ending)
                if not forms or any(self._lemma(stem + form) == lemma for form in forms.split()):
                    return True
        return False

    def in_context(self, tokens: Tokens) -> Array:
        """A verb's form is a noun after an article or a preposition: "la marche", "en marche"."""
        kinds = tokens.kind
        left, settled = before(kinds), kinds.copy()
        doubtful = _DOUBTFUL[kinds] & tokens["spaced"]
        settled[kinds == Kind.VERB_OR_NOUN] = Kind.VERB
        settled[doubtful & (_BEFORE_A_NOUN[left] | _GOVERNS[left])] = Kind.NOUN
        settled[(kinds == Kind.VERB) & (left == Kind.DETERMINER) & (after(kinds) != Kind.DETERMINER)] = (
            Kind.NOUN
        )
        settled[(kinds == Kind.NOUN) & _BEFORE_A_VERB[left] & ~tokens["capital"] & tokens["spaced"]] = (
            Kind.VERB
        )
        if not self.grammar.capitalises_nouns:
            chosen = tokens["capital"] & ~ENDS_SENTENCE[left] & (left != Kind.OPENING) & ~in_heading(kinds)
            settled[chosen & (kinds >= Kind.ADVERB) & (kinds != Kind.ACRONYM) & (kinds != Kind.LETTER)] = (
                Kind.NAME
            )
        return settled


class Lemma:
    """A word's lemma, or None if the dictionary lacks the word."""

    def __init__(self, code: str) -> None:
        from simplemma.strategies import DictionaryLookupStrategy

        self._code, self._strategy = code, DictionaryLookupStrategy()

    def __call__(self, word: str) -> str | None:
        return self._strategy.get_lemma(word, self._code)


EUROPEAN: tuple[type[European], ...] = tuple(
    type(
        grammar.english_name,
        (European,),
        {
            "code": code,
            "english_name": grammar.english_name,
            "grammar": grammar,
            "links_nouns": grammar.links_nouns,
        },
    )
    for code, grammar in GRAMMARS.items()
)
