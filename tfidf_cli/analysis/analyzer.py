"""Documents to records."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from threading import Lock

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.forms import FormTable
from tfidf_cli.analysis.grouping import MOST_DOCUMENTS, Groups
from tfidf_cli.analysis.languages import CHINESE, CODES, ENGLISH, LANGUAGES, SPACED, spaced_language
from tfidf_cli.analysis.languages.detection import detect
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.presets import PresetTokenizer
from tfidf_cli.analysis.settings import AnalysisSettings, Prepared
from tfidf_cli.analysis.spans import LONGEST_SPAN, named_spans
from tfidf_cli.analysis.tokenizer import Tokenizer
from tfidf_cli.analysis.tokens import Forms, JoinedText, Tokens
from tfidf_cli.analysis.word_classes import IS_WORD, Drop, Kind
from tfidf_cli.arrays import Array, after, bounds_of, code_points, find, ranges, where_true
from tfidf_cli.documents import Document

_ONE_AT_A_TIME = Lock()  # a tokenizer's table grows as it works


@Prepared
def _tokenizer(settings: AnalysisSettings) -> Callable[[JoinedText], tuple[Tokens, Forms]]:
    return PresetTokenizer(settings) if settings.preset else Tokenizer(settings)


def tokenize(joined: JoinedText, settings: AnalysisSettings) -> tuple[Tokens, Forms]:
    with _ONE_AT_A_TIME:
        return _tokenizer(settings)(joined)


def normaliser(settings: AnalysisSettings, language: int = ENGLISH) -> Callable[[str], str]:
    """Gives the name that a text has as a term in documents of that language. A preset's are their own."""
    if language not in (ENGLISH, CHINESE):
        settings = settings.in_language(CODES[language])
    return str if settings.preset else FormTable(settings, ()).name_of


def settings_for(document: Document, settings: AnalysisSettings) -> AnalysisSettings:
    """With the document's own language, if that is neither English nor Chinese."""
    return _in_language(settings, _language_of(document, settings))


def _in_language(settings: AnalysisSettings, language: int) -> AnalysisSettings:
    return settings if language == ENGLISH else settings.in_language(CODES[language])


def _language_of(document: Document, settings: AnalysisSettings) -> int:
    return ENGLISH if settings.language or settings.preset else detect(document.body or document.title)


def analyse(documents: Sequence[Document], settings: AnalysisSettings) -> list[bytes]:
    """One record for each document. A record does not depend on the other documents."""
    by_language = defaultdict(list)
    for place, document in enumerate(documents):
        by_language[_language_of(document, settings)].append(place)
    made: dict[int, bytes] = {}
    for language, places in by_language.items():
        own = _in_language(settings, language)
        for first in range(0, len(places), MOST_DOCUMENTS):
            some = places[first : first + MOST_DOCUMENTS]
            made.update(zip(some, _analyse_together([documents[place] for place in some], own), strict=True))
    return [made[place] for place in range(len(documents))]


def _analyse_together(documents: Sequence[Document], settings: AnalysisSettings) -> list[bytes]:
    joined, language = JoinedText.of(documents), LANGUAGES[spaced_language(settings.language)]
    tokens, forms = tokenize(joined, settings)
    positions = Positions(joined, tokens, forms.language[tokens.form])
    at = IS_WORD[tokens.kind].nonzero()[0]
    frequency = _spelling_frequency(tokens, positions, at)

    groups = Groups(positions.document[at], forms.keys[tokens.form[at]], len(documents))
    shown = at[groups.best(frequency[at])]
    ids = tokens.form[shown]
    words = np.zeros(len(groups), record_format.WORD)
    words["key"], words["rarity"] = forms.keys[ids], forms.rarity[ids]
    words["count"], words["at"] = groups.sizes, positions.position[shown]
    words["verbness"] = forms.verbness[ids] * 255
    words["title_count"] = np.minimum(groups.count(positions.in_title[at]), 255)
    words["title_share"] = np.minimum(words["title_count"], 1) * 255
    partly = where_true(~SPACED[forms.language[ids]] & (words["title_count"] == 0))
    words["title_share"][partly] = _share_in_title(joined, tokens, positions, shown[partly])
    content = tokens.drop[at] == Drop.KEPT
    if not (settings.pos or settings.vocabulary):
        content |= tokens.drop[at] == Drop.PART_OF_SPEECH
    words["content"] = groups.count(content) > 0
    names = list(map(forms.names.__getitem__, ids.tolist()))
    words["name_length"] = (
        np.minimum(list(map(len, names)), 0xFFFF) if forms.facts is None else forms.facts["name_length"][ids]
    )

    stream = np.zeros(len(tokens.form), record_format.TOKEN)
    rows = np.full(len(stream), -1)
    rows[at] = groups.of
    stream["word"] = np.where(rows < 0, -1, rows - groups.bounds[positions.document])
    stream["start"] = tokens.start - joined.bounds[positions.document]
    stream["length"] = np.minimum(tokens.end - tokens.start, 0xFFFF)
    stream["kind"], stream["drop"] = tokens.kind, tokens.drop
    marks = positions.marks | tokens.listed * np.uint16(record_format.LISTED)
    marks[at[tokens.form[at] == ids[groups.of]]] |= record_format.USUAL
    max_words = (
        1 if settings.preset or settings.vocabulary or not language.has_phrases else settings.max_words
    )
    if forms.facts is not None:
        words["vague"] = forms.facts["vague"][ids]
        marks[forms.facts["capital"][tokens.form] & positions.free_case] |= record_format.CAPITAL
    if max_words > 1:
        marks[_joins_next(tokens, forms)] |= record_format.JOINS
        # Below the default, the user wants short keywords; at it, a name is as long as it is.
        longest = max_words if max_words < AnalysisSettings.max_words else LONGEST_SPAN
        stream["spans"] = named_spans(tokens, forms, positions, rows, words, longest, language.links_nouns)
    stream["marks"] = marks

    header = np.zeros(len(documents), record_format.HEADER)
    header["length"], header["language"] = (
        positions.length,
        CODES.index(settings.language) if settings.language else positions.language,
    )
    header["title_length"], header["body"] = [len(document.title) for document in documents], positions.body
    header["max_words"], header["title_last"] = max_words, not settings.preset

    return record_format.pack(
        header=record_format.split(header, np.arange(len(documents) + 1)),
        words=record_format.split(words, groups.bounds),
        tokens=record_format.split(stream, positions.bounds),
        names=[_encoded("\n".join([*names[a:b], ""])) for a, b in pairwise(groups.bounds.tolist())],
        text=[_encoded(document.text) for document in documents],
        unread=[document.unread.encode() for document in documents],
    )


def _joins_next(tokens: Tokens, forms: Forms) -> Array:
    """Whether a phrase may run from each token into the next."""
    assert forms.facts is not None
    kept, keys, spaced = tokens.drop == Drop.KEPT, forms.keys[tokens.form], forms.facts["spaced"][tokens.form]
    apart = ~spaced & ~after(spaced) & (after(tokens.start) > tokens.end)
    # A negated adjective is a predicate: "the toner [isn't empty]". Joined words have no length of their own.
    negated = spaced & (tokens.kind == Kind.ADJECTIVE) & (forms.facts["length"][tokens.form] == 0)
    # A full name is whole without the word that introduces it: "co-founder [Sergey Brin]".
    name = tokens.kind == Kind.NAME
    apart |= spaced & ~forms.facts["capital"][tokens.form] & after(name & after(name))
    return kept & after(kept & ~negated) & ~apart & (keys != after(keys))


def _spelling_frequency(tokens: Tokens, positions: Positions, words: Array) -> Array:
    """How often each token's document has that spelling. Titles and sentence openings, which force
    capitals, count a quarter as much, and what is not prose, such as a speaker's label, does not count."""
    spelt = Groups(positions.document[words], tokens.form[words].astype(np.uint64) << 38, len(positions.body))
    prose = tokens.drop[words] != Drop.NOT_PROSE
    free = prose & positions.free_case[words]
    frequency = np.zeros(len(tokens.form), np.int32)
    frequency[words] = (spelt.count(prose) + 3 * spelt.count(free)).astype(np.int32)[spelt.of] * 4 + free
    return frequency


def _share_in_title(joined: JoinedText, tokens: Tokens, positions: Positions, at: Array) -> Array:
    """The share of each word's characters that the title has, since titles shorten 武汉大学 to 武大."""
    if not len(at) or not positions.body.any():
        return at * 0
    points = code_points(joined.text)

    def characters(which: Array) -> tuple[Array, Array]:
        sizes = tokens.end[which] - tokens.start[which]
        documents = np.repeat(positions.document[which].astype(np.int64), sizes)
        return points[ranges(tokens.start[which], sizes)] * np.int64(len(positions.body)) + documents, sizes

    wanted, sizes = characters(at)
    found = find(np.sort(characters(where_true(positions.in_title))[0]), wanted) >= 0
    return np.add.reduceat(found, bounds_of(sizes)[:-1], dtype=int) * 255 // sizes


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
