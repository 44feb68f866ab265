"""Corrects the Chinese segmenter with the evidence of the whole document, which it never sees."""

import numpy as np

from tfidf_cli.analysis.compounds import join
from tfidf_cli.analysis.form_table import FormTable
from tfidf_cli.analysis.grouping import repeats
from tfidf_cli.analysis.keys import keys_of_spans
from tfidf_cli.analysis.languages import CHINESE
from tfidf_cli.analysis.languages.chinese import NEVER_STARTS_A_WORD
from tfidf_cli.analysis.languages.language import UNLISTED_RARITY
from tfidf_cli.analysis.tokens import Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, Kind, among
from tfidf_cli.arrays import Array, before, character_table, code_points, where_true

_LONGEST, _LONGEST_FOREIGN_NAME = 4, 6  # characters
_NEARLY_ALWAYS, _MOSTLY = 0.8, 0.5  # shares of a part's occurrences that lie in the pair
_GUESSED = among(Kind.ZH_NEW_WORD, Kind.ZH_PERSON)
_NO_FULL_WORD = _GUESSED | among(Kind.FUNCTION, Kind.NUMBER)
_NOUN_CHARACTER = among(Kind.ZH_NOUN_CHARACTER, Kind.ZH_SUFFIX, Kind.ZH_PREFIX)


_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁任卢姚沈钟"
    "姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖康易俞乔文"
    "萧傅施洪章鲁葛伍庞殷庄聂温倪詹翟耿焦岳柳齐梅盛童霍裴翁欧甘阮柯纪舒祝涂关苗凌习荣蓝游卓冉符包尤骆辛管柴鲍"
)
IS_SURNAME = character_table(_SURNAMES)
_SURNAME, _GRAMMAR, _UNNAMED = 1, 2, 3  # the last is grammar too
_ROLES = IS_SURNAME.astype(np.uint8)  # by code point
_ROLES[code_points("".join(NEVER_STARTS_A_WORD) + "着过得地吗呢啊呀说道年月日")] = _GRAMMAR
_ROLES[ord("某")] = _UNNAMED


def split_names(tokens: Tokens, table: FormTable) -> None:
    """Takes the verb off 黛玉忙 or 见凤姐, where the document has the name alone more often."""
    for cut in (-1, 1):
        at = where_true(_GUESSED[tokens.kind])
        sizes = tokens.of("length", at)  # a compound has none, and stays whole
        wanted = (sizes >= 3) & (sizes <= _LONGEST)
        at = at[wanted & ~IS_SURNAME[tokens.of("initial", at)] if cut == 1 else wanted]
        if not len(at):
            continue
        starts, sizes = tokens.of("name_start", at) + (cut == 1), tokens.of("name_length", at) - 1
        keys, documents = keys_of_spans(table.points, starts, sizes), tokens.document[at]
        alone = tokens.counts(documents, keys)
        if not alone.any():
            continue
        own = repeats(documents, tokens.of("key", at))
        alone += (alone > 0) * (repeats(documents, keys) - own)  # and with other verbs
        at = at[alone >= 2 * own]
        names = map(table.names.__getitem__, tokens.form[at].tolist())
        pieces = [half for name in names for half in (name[:cut], name[cut:])]
        halves = table.of_words(CHINESE, pieces).reshape(-1, 2)
        acts = ~_NOUN_CHARACTER[table["kind"][halves[:, 0 if cut == 1 else 1]]]
        seconds = tokens.split(at[acts])
        middles = (tokens.start if cut == 1 else tokens.end)[seconds] + cut
        tokens.start[seconds] = tokens.end[seconds - 1] = middles
        for places, forms in zip((seconds - 1, seconds), halves[acts].T, strict=True):
            tokens.form[places], tokens.kind[places] = forms, table["kind"][forms]


def join_new_words(tokens: Tokens, table: FormTable) -> None:
    """Joins two pieces that the document keeps together, and that are no full words: 高 测, 俞春 来."""
    kinds, sizes, roles = tokens.kind, tokens.end - tokens.start, _ROLES.take(tokens["initial"])
    chinese = ~(tokens["spaced"] | tokens.listed)
    single, content = chinese & (sizes == 1), IS_CONTENT[kinds]
    piece = (single & (roles < _GRAMMAR)) | ((chinese > single) & _NO_FULL_WORD[kinds])
    surname = single & (roles == _SURNAME)
    is_unnamed = surname[:-1] & (chinese & (roles == _UNNAMED))[1:]  # 陈某
    is_pair = piece[:-1] & piece[1:] & (content[:-1] | content[1:])
    is_pair |= surname[:-1] & (chinese & content & (sizes == 2))[1:]
    at = where_true(is_pair | is_unnamed)
    longest = np.where(_GUESSED[kinds[at]], _LONGEST_FOREIGN_NAME, _LONGEST)
    at = at[(tokens.end[at] == tokens.start[at + 1]) & (sizes[at] + sizes[at + 1] <= longest)]
    joins = np.zeros(len(tokens), bool)
    joins[at] = is_unnamed[at]
    joins[_bound(tokens, at[is_pair[at]])] = True
    if not joins.any():
        return
    at = where_true(joins & ~before(joins))
    kinds = np.where(tokens.kind[at] == Kind.ZH_VERB_CHARACTER, Kind.ZH_VERB, Kind.ZH_NEW_WORD)
    is_person = tokens.kind[at] == Kind.ZH_PERSON
    is_person |= surname[at] & ((sizes[at + 1] == 2) | (roles[at + 1] == _UNNAMED))
    join(tokens, table, at, at + 1, np.where(is_person, Kind.ZH_PERSON, kinds), "nz", UNLISTED_RARITY)


def _bound(tokens: Tokens, at: Array) -> Array:
    """Of these tokens, those that their document keeps together with the next."""
    keys, documents = tokens["key"], tokens.document
    pairs = keys[at] * tokens.of("shift", at + 1) + keys[at + 1]
    together = repeats(documents[at], pairs)
    again = where_true(together > 1)
    if not len(again):
        return again
    at, pairs, together = at[again], pairs[again], together[again]
    # A sentence that is merely said twice shows nothing: a word has different neighbours.
    setting = pairs + keys[at - 1] * np.uint64(3) + keys[at + 2] * np.uint64(5)
    varied = repeats(documents[at], setting) < together
    at, together = at[varied], together[varied]
    # Each of these is (2, pairs): the first parts, then the second.
    parts = np.array((at, at + 1))
    share = together / tokens.counts(documents[parts.ravel()], keys[parts.ravel()]).reshape(2, -1)
    long, grammatical = tokens.end[parts] - tokens.start[parts] > 1, ~IS_CONTENT[tokens.kind[parts]]
    # A name that also occurs without its neighbour is already whole, as 宝玉 is in 宝玉 忙.
    bound = (share >= _NEARLY_ALWAYS).any(axis=0) & ((share >= _NEARLY_ALWAYS) | ~long).all(axis=0)
    bound &= ((share >= _MOSTLY) | ~grammatical).all(axis=0)
    bound &= (together > 2) | ((share >= _MOSTLY) & ~grammatical).all(axis=0)
    # A verb after a longer piece is what that name does.
    bound &= ~long[0] | (tokens.kind[at + 1] != Kind.ZH_VERB_CHARACTER) | (together > 3)
    return at[bound]
