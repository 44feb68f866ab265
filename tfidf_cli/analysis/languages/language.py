"""What a language provides. Everything but its code and name has a default, so a new one starts small."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import ClassVar, NamedTuple

import numpy as np

from tfidf_cli.analysis.languages.builtin_lists import listed_words, words_of_kind
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import where_true
from tfidf_cli.lexicon import sources
from tfidf_cli.lexicon.dictionary import UNLISTED_RARITY, Dictionary
from tfidf_cli.lexicon.keys import keys_of
from tfidf_cli.lexicon.lexemes import Lexemes
from tfidf_cli.lexicon.lexicon import Lexicon
from tfidf_cli.lexicon.storage import open_lexicon
from tfidf_cli.lexicon.strings import Strings
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass

_MAY_BE_A_VERB = ClassSet("noun plural generic_noun verb_or_noun")


class LanguageOptions(NamedTuple):
    """The user's settings that change how a language is read."""

    stemmer: str
    segmenter: str
    replace_stopwords: bool
    user_terms: Sequence[tuple[str, int | None]]  # Each is a term to keep whole, and perhaps its frequency.


class Language:
    code: ClassVar[str]  # This is its ISO 639-1 code, which also names its word lists.
    english_name: ClassVar[str]
    # The characters that `segment` is given, as ranges such as "a-zа-я"; a lone character is written "x-x".
    # It is empty if spaces separate words.
    script: ClassVar[str] = ""
    # A document that is full of these characters is taken to be in this language. They are ranges too.
    telltale_letters: ClassVar[str] = ""
    is_spaced: ClassVar[bool] = True
    is_cut: ClassVar[bool] = True  # Whether we can tell its words apart at all.
    # A language that is not cut is searched by runs of a few characters, within each of these scripts.
    uncut_scripts: ClassVar[tuple[str, ...]] = ()
    has_phrases: ClassVar[bool] = True
    links_nouns: ClassVar[bool] = False  # Whether a term often has "of" inside it, as "pomme de terre" has.
    ranked_as: ClassVar[str] = "en"  # The fitted weights of this language rank its keywords.
    snippet_width: ClassVar[int] = 160  # A search snippet of this many characters is read at a glance.
    # The classes that the analysis gives to allowed stop words, users' terms, negated words, and the built-in
    # stop words under --replace-stopwords.
    noun_class: ClassVar[int] = WordClass.NOUN
    name_class: ClassVar[int] = WordClass.NAME
    adjective_class: ClassVar[int] = WordClass.ADJECTIVE
    generic_class: ClassVar[int] = WordClass.GENERIC_MODIFIER

    def __init__(self, number: int, options: LanguageOptions) -> None:
        self.number, self.options = number, options

    # These three cut text into tokens.

    def normalise(self, text: str) -> str:
        """Text of this language's script in its standard form. The length must not change."""
        return text

    def segment(self, text: str) -> Iterable[str]:
        """The words of some text of this language's script. This is the one interface to a segmenter.

        The text is runs of the script with a space between them. The words must join to the whole text
        again, so each space is a word too. Its letters are in Unicode's form NFKC, so a word list must be
        too.
        """
        raise NotImplementedError(f"{self.english_name} has a script, so it needs a segmenter")

    def split(self, substring: str) -> list[str]:
        """The tokens of a substring that the lexicon lacks. They must join to the substring again."""
        return [substring]

    # These say what is known of a spelling out of context. The lexicon stores their answers.

    def read_dictionary(self) -> Dictionary:
        return Dictionary(rarities=sources.word_rarities(self.code))

    def common_spellings(self, dictionary: Dictionary) -> Iterable[str]:
        """The spellings that the lexicon should hold. Repeats do no harm."""
        words = [*dictionary.tags, *dictionary.rarities, *self.listed]
        return chain(words, map(str.capitalize, words))

    def headword(self, spelling: str) -> str:
        """The spelling as the dictionary and the built-in word lists would have it."""
        return spelling.lower().replace("’", "'").replace("ʼ", "'").replace("´", "'").replace("`", "'")

    def consulted_for(self, headword: str) -> Iterable[str]:
        """The other entries of the dictionary that `tag` and `classify` read for this word."""
        return ()

    def tag(self, spelling: str, dictionary: Dictionary) -> str:
        return dictionary.tags.get(spelling, "")

    def classify(self, spelling: str, headword: str, tag: str, dictionary: Dictionary) -> int:
        """The spelling's WordClass."""
        return self.listed.get(headword, WordClass.NOUN)

    def normal_form(self, spelling: str) -> str:
        """What a token is counted as. In a spaced language, each of its words has a space before it."""
        return " " * self.is_spaced + spelling.casefold()

    def standard_spelling(self, word: str) -> str:
        """The one spelling, among those of a word in lower case, that `normal_form` stems."""
        return word

    def sense(self, headword: str, normal_form: str, dictionary: Dictionary) -> int:
        """A number below 256. Words that have one normal form are different keywords if this differs."""
        return 0

    def is_credit(self, headword: str) -> bool:
        return headword in self.credits

    # These two correct tokens from their context. Both get all the tokens, also those of other languages.

    def classify_in_context(self, tokens: Tokens) -> None:
        """Changes `tokens.word_class` where a token's neighbours show that its usual class is wrong."""

    def correct_boundaries(self, tokens: Tokens) -> None:
        """Joins or splits tokens where the whole document shows that the segmenter was wrong."""

    # The rest is the same for every language.

    def tokens_of(self, run: str) -> list[str]:
        """The tokens of a run of this language's characters that has no spaces."""
        substrings = self.segment(self.normalise(run)) if self.script else [run]
        return [token for substring in substrings for token in self.split(substring)]

    @cached_property
    def listed(self) -> dict[str, int]:
        """The class of each built-in stop word and generic word."""
        listed = listed_words(self.code)
        if not self.options.replace_stopwords:
            return listed
        # An ending such as 's stays a stop word, because it is never a word of its own.
        return {
            word: word_class if word_class >= WordClass.NOUN or word[0] == "'" else self.generic_class
            for word, word_class in listed.items()
        }

    @cached_property
    def lexicon(self) -> Lexicon:
        # A script's segmenter gives whole words, so only the other languages are stemmed.
        stemmer = "" if self.script else self.options.stemmer
        stop_words = "replaced" if self.options.replace_stopwords else ""
        name = "-".join(filter(None, (self.code, stemmer, stop_words)))
        return open_lexicon(name, self._build_lexicon, self.english_name)

    def _build_lexicon(self) -> Lexicon:
        # The user's terms must not shape a file that other runs will read.
        standard = type(self)(self.number, self.options._replace(user_terms=()))
        dictionary = standard.read_dictionary()
        spellings = dict.fromkeys(standard.common_spellings(dictionary))
        tokens = [spelling for spelling in spellings if len(standard.split(spelling)) == 1]
        return Lexicon.of(standard._describe(tokens, list(map(standard.headword, tokens)), dictionary))

    def lexemes_of(self, spellings: Sequence[str]) -> Lexemes:
        """One lexeme for each token. Those that the lexicon lacks are described by the same rules."""
        distinct = list(dict.fromkeys(spellings))
        rows = self.lexicon.find(keys_of(distinct))
        known, new = (
            [distinct[place] for place in where_true(own).tolist()] for own in (rows >= 0, rows < 0)
        )
        lexemes = self.lexicon.lexemes.take(rows[rows >= 0])
        if new:
            headwords = list(map(self.headword, new))
            consulted = {*headwords, *chain.from_iterable(map(self.consulted_for, headwords))}
            lexemes += self._describe(new, headwords, self.lexicon.dictionary_of(list(consulted)))
        places = {spelling: place for place, spelling in enumerate(known + new)}
        return lexemes.take(np.fromiter(map(places.__getitem__, spellings), np.intp, len(spellings)))

    def _describe(self, spellings: list[str], headwords: list[str], dictionary: Dictionary) -> Lexemes:
        tags = list(map(self.tag, spellings, repeat(dictionary)))
        classes = np.array(list(map(self.classify, spellings, headwords, tags, repeat(dictionary))), np.uint8)
        normal_forms = list(map(self.normal_form, spellings))
        verb_shares = np.array(list(map(dictionary.verb_shares.get, headwords, repeat(0.0))))
        return Lexemes.of(
            Strings.of(normal_forms),
            spelling_key=keys_of(spellings),
            length=list(map(len, spellings)),
            word_class=classes,
            sense=list(map(self.sense, headwords, normal_forms, repeat(dictionary))),
            language=self.number,
            is_spaced=self.is_spaced,
            is_capitalised=[spelling[0].isupper() for spelling in spellings],
            is_all_capitals=list(map(str.isupper, spellings)),
            is_vague=list(map(self._vague_forms.__contains__, normal_forms)),
            is_credit=list(map(self.is_credit, headwords)),
            tag=tags,
            rarity=list(map(dictionary.rarities.get, headwords, repeat(UNLISTED_RARITY))),
            verb_share=verb_shares * _MAY_BE_A_VERB.has(classes),
            name_evidence=list(map(dictionary.name_evidence.get, headwords, repeat(0.0))),
            **{
                name: list(map(own.get, headwords, repeat(0.0)))
                for name, own in dictionary.morphology.items()
            },
        )

    @cached_property
    def _vague_forms(self) -> frozenset[str]:
        return frozenset(map(self.normal_form, words_of_kind(self.code, "vague")))

    @cached_property
    def credits(self) -> frozenset[str]:
        """The words that show a byline or a label, such as "editor"."""
        return frozenset(words_of_kind(self.code, "credits"))
