"""Tells which common words are safe to suggest as stop words."""

from collections.abc import Sequence

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.candidates import NEVER_ALONE
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document
from tfidf_cli.lexicon.word_classes import ClassSet

_NEVER_A_KEYWORD = NEVER_ALONE | ClassSet("verb adverb")
_MAY_BE_A_NOUN = ClassSet("verb_or_noun")
_LEAST_VERB_SHARE = 0.95 * 255  # A word such as "make" or "learn" is a verb at least this often.


def never_keywords(words: Sequence[str], settings: AnalysisSettings) -> list[str]:
    """A word that many documents have may be what they are about, so only its class can show that
    it is not.
    """
    if not words or settings.preset:  # Under a preset, any word may be a keyword.
        return []
    batch = analyzer_for(settings).analyze(
        [Document("", word) for word in words], [settings.main_language] * len(words)
    )
    classes = batch.tokens.word_class[batch.example_tokens]
    is_safe = _NEVER_A_KEYWORD.has(classes) | _MAY_BE_A_NOUN.has(classes) & (
        batch.words.verb_share >= _LEAST_VERB_SHARE
    )
    doubtful = set(batch.words.document[~is_safe].tolist())
    return [word for place, word in enumerate(words) if place not in doubtful]
