"""Text to tokens: both scripts in one stream, each token classed and kept or dropped."""

from collections.abc import Iterator

import numpy as np

from tfidf_cli.analysis.compounds import join_names, join_negations
from tfidf_cli.analysis.form_table import FormTable
from tfidf_cli.analysis.glossary import Glossary, user_terms
from tfidf_cli.analysis.languages import CHINESE
from tfidf_cli.analysis.new_words import join_new_words, split_names
from tfidf_cli.analysis.prose import drop_what_is_not_prose
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokens import JoinedText, Tokens
from tfidf_cli.analysis.word_classes import DROP_BY_KIND, KINDS, Drop, Kind
from tfidf_cli.arrays import Array, where_true

_WINDOW = 1 << 20  # characters split at once, which bounds the memory for one huge document
_MOST_SPELLINGS = 600_000  # then the table starts afresh, so that memory stays bounded

# English classes as the jieba tags that --pos takes.
TAG_BY_KIND: dict[int, str] = {
    **dict.fromkeys((Kind.NOUN, Kind.PLURAL, Kind.UNLISTED, Kind.GENERIC_NOUN, Kind.VERB_OR_NOUN), "n"),
    **dict.fromkeys((Kind.ADJECTIVE, Kind.GENERIC_MODIFIER, Kind.PARTICIPLE), "a"),
    **dict.fromkeys((Kind.LATIN, Kind.ACRONYM, Kind.LETTER), "eng"),
    Kind.NAME: "nz",
    Kind.GERUND: "vn",
    Kind.VERB: "v",
    Kind.ADVERB: "d",
    Kind.NUMBER: "m",
}


class Tokenizer:
    def __init__(self, settings: AnalysisSettings) -> None:
        self._settings = settings
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._table = FormTable(self._settings, user_terms(self._settings))
        self._glossary = Glossary(self._settings, self._table)

    def pieces(self, joined: JoinedText) -> Tokens:
        """The classed tokens, before any is dropped."""
        if self._table.spellings > _MOST_SPELLINGS:
            self._start_afresh()
        table, text = self._table, joined.text
        form, end = table.of_text(text) if len(text) <= _WINDOW else self._in_windows(text)
        kind, start = table["kind"].take(form), end - table["length"].take(form)
        tokens = Tokens(joined, table, form, start, end, kind, kind, np.zeros(len(form), bool))
        for number in (table.spaced, CHINESE):
            tokens.kind = table.languages[number].in_context(tokens)
        self._glossary.join_terms(tokens)
        join_names(tokens, table)
        return tokens

    def _in_windows(self, text: str) -> tuple[Array, Array]:
        forms, ends = [], []
        for first, last in _windows(text):
            form, end = self._table.of_text(text[first:last])
            forms.append(form)
            ends.append(end + first)
        return np.concatenate(forms), np.concatenate(ends)

    def __call__(self, joined: JoinedText) -> Tokens:
        try:
            return self._tokens(joined)
        except BaseException:
            self._start_afresh()  # Ctrl-C may have left the table half grown, and a notebook lives on
            raise

    def _tokens(self, joined: JoinedText) -> Tokens:
        tokens, table = self.pieces(joined), self._table
        if not tokens["spaced"].all():
            split_names(tokens, table)
            join_new_words(tokens, table)
        tokens.drop = DROP_BY_KIND.take(tokens.kind)
        if self._settings.pos:
            self._filter_by_tag(tokens)
        self._glossary.apply_stop_lists(tokens)
        if not self._settings.vocabulary:
            join_negations(tokens, table, keeps_verbs=bool(self._settings.pos))
        drop_what_is_not_prose(tokens)
        return tokens

    def _filter_by_tag(self, tokens: Tokens) -> None:
        open_class = where_true((tokens.kind >= Kind.ADVERB) & ~tokens.listed)
        pairs = tokens.form[open_class].astype(np.int64) * len(KINDS) + tokens.kind[open_class]
        distinct, which = np.unique(pairs, return_inverse=True)
        tags = [tag_of(self._table.tags, *divmod(pair, len(KINDS))) for pair in distinct.tolist()]
        # Latin terms and new words have no real tag, and are often the best keywords.
        wanted = (*self._settings.pos, "eng", *(("x",) if "n" in self._settings.pos else ()))
        passes = np.array([tag.startswith(wanted) for tag in tags], bool)
        tokens.drop[open_class] = np.where(passes[which], Drop.KEPT, Drop.PART_OF_SPEECH)


def tag_of(tags: list[str], form: int, kind: int) -> str:
    return tags[form] or TAG_BY_KIND.get(kind, "")


def _windows(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        end = start + _WINDOW
        if end < len(text):
            end = max(text.rfind(" ", start, end), text.rfind("\n", start, end)) + 1 or end
        yield start, end
        start = end
