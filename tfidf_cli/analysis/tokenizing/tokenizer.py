"""The steps from text to tokens, in order."""

import numpy as np

from tfidf_cli.analysis.apparatus import drop_apparatus
from tfidf_cli.analysis.languages import LANGUAGES, languages_in
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.codes import name_codes
from tfidf_cli.analysis.tokenizing.drop_reasons import usual_drop_reasons
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.lookup import look_up
from tfidf_cli.analysis.tokenizing.negations import join_negations
from tfidf_cli.analysis.tokenizing.tags import keep_only_tags
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.analysis.tokenizing.user_lists import UserLists, user_terms


class Tokenizer:
    """For documents of one language. It remembers nothing of their texts, so threads may share it."""

    def __init__(self, settings: AnalysisSettings, language: int) -> None:
        self._settings = settings
        self.languages = languages_in(language, settings.language_options(user_terms(settings)))
        self.user_lists = UserLists(settings, self.languages)

    def tokenize(self, joined: JoinedText) -> Tokens:
        tokens, settings = self.classified(joined), self._settings
        for language in self._present_in(tokens):
            language.correct_boundaries(tokens)
        name_codes(tokens)
        tokens.drop_reason = usual_drop_reasons(tokens.word_class)
        if settings.pos:
            keep_only_tags(tokens, settings.pos)
        self.user_lists.apply_stop_lists(tokens)
        if not settings.vocabulary:
            join_negations(tokens, keeps_verbs=bool(settings.pos))
        drop_apparatus(tokens)
        return tokens

    def classified(self, joined: JoinedText) -> Tokens:
        """The tokens with their classes in context, and with each of the user's terms as one token."""
        tokens = look_up(joined, self.languages)
        for language in reversed(self._present_in(tokens)):
            language.classify_in_context(tokens)
        self.user_lists.join_terms(tokens)
        return tokens

    def _present_in(self, tokens: Tokens) -> list[Language]:
        counts = np.bincount(tokens.lexemes.language, minlength=len(LANGUAGES))
        return [language for language in self.languages if counts[language.number]]
