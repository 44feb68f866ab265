"""Corrects the Chinese segmenter with the evidence of the whole document, which it never sees."""

import numpy as np

from tfidf_cli.analysis.compounds import join
from tfidf_cli.analysis.forms import FormTable
from tfidf_cli.analysis.grouping import in_document, repeats
from tfidf_cli.analysis.keys import keys_of
from tfidf_cli.analysis.languages import CHINESE
from tfidf_cli.analysis.languages.chinese import NEVER_STARTS_A_WORD
from tfidf_cli.analysis.languages.language import UNLISTED_RARITY
from tfidf_cli.analysis.tokens import JoinedText, Tokens
from tfidf_cli.analysis.word_classes import IS_CONTENT, Kind, among
from tfidf_cli.arrays import Array, after, before, code_points, find, tallied, where_true

_LONGEST, _LONGEST_FOREIGN_NAME = 4, 6  # characters
_NEARLY_ALWAYS, _MOSTLY = 0.8, 0.5  # shares of a part's occurrences that lie in the pair
_GUESSED = among(Kind.ZH_NEW_WORD, Kind.ZH_PERSON)
_NO_FULL_WORD = _GUESSED | among(Kind.FUNCTION, Kind.NUMBER)
_NOUN_CHARACTER = among(Kind.ZH_NOUN_CHARACTER, Kind.ZH_SUFFIX, Kind.ZH_PREFIX)


def character_table(listed: str) -> Array:
    """A look-up table by code point."""
    table = np.zeros(1 << 16, bool)
    table[code_points(listed)] = True
    return table


_GRAMMAR = character_table("".join(NEVER_STARTS_A_WORD) + "着过得地吗呢啊呀说道年月日")
_UNNAMED = character_table("某")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁任卢姚沈钟"
    "姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔常汤赖康易俞乔文"
    "萧傅施洪章鲁葛伍庞殷庄聂温倪詹翟耿焦岳柳齐梅盛童霍裴翁欧甘阮柯纪舒祝涂关苗凌习荣蓝游卓冉符包尤骆辛管柴鲍"
)
IS_SURNAME = character_table(_SURNAMES)


def counts_in_documents(documents: Array, token_keys: Array, owners: Array, keys: Array) -> Array:
    """How many tokens have each key in its owner. The first two arrays are by token."""
    if not len(keys):
        return np.zeros(0, int)
    asked = in_document(owners, keys)
    wanted = tallied(asked)[0]
    # A bitmap of the keys' top bits rules out most tokens before the search.
    likely = np.zeros(1 << 16, bool)
    likely[keys >> np.uint64(48)] = True
    some = where_true(likely.take((token_keys >> np.uint64(48)).view(np.intp)))
    found = find(wanted, in_document(documents[some], token_keys[some]))
    return np.bincount(found[found >= 0], minlength=len(wanted))[find(wanted, asked)]


def split_names(tokens: Tokens, table: FormTable, joined: JoinedText) -> None:
    """Takes the verb off 黛玉忙 or 见凤姐, where the document has the name alone more often."""
    for cut in (-1, 1):
        sizes = tokens.end - tokens.start
        at = where_true(_GUESSED[tokens.kind] & (sizes >= 3) & (sizes <= _LONGEST) & ~tokens.listed)
        at = at[~IS_SURNAME[table.forms["initial"][tokens.form[at]]]] if cut == 1 else at
        if not len(at):
            continue
        documents = tokens.documents(joined)
        forms = tallied(tokens.form[at])[0]
        which = forms.searchsorted(tokens.form[at])
        pieces = [(table.names[form][:cut], table.names[form][cut:]) for form in forms.tolist()]
        name, other = (1, 0) if cut == 1 else (0, 1)
        keys = keys_of([pair[name] for pair in pieces])[which]
        own = repeats(documents[at], table.keys[tokens.form[at]])
        alone = counts_in_documents(documents, table.keys[tokens.form], documents[at], keys)
        alone += (alone > 0) * (repeats(documents[at], keys) - own)  # and with other verbs
        common = where_true(alone >= 2 * own)
        if not len(common):
            continue
        halves = table.of_words(
            CHINESE, [half for row in which[common].tolist() for half in pieces[row]]
        ).reshape(-1, 2)
        acts = ~_NOUN_CHARACTER[table.forms["kind"][halves[:, other]]]
        seconds = tokens.split(at[common[acts]])
        tokens.start[seconds] = tokens.end[seconds - 1] = (tokens.start if cut == 1 else tokens.end)[
            seconds
        ] + cut
        for places, forms in zip((seconds - 1, seconds), halves[acts].T, strict=True):
            tokens.form[places], tokens.kind[places] = forms, table.forms["kind"][forms]


def join_new_words(tokens: Tokens, table: FormTable, joined: JoinedText) -> None:
    """Joins two pieces that the document keeps together, and that are no full words: 高 测, 俞春 来."""
    forms, sizes = tokens.form, tokens.end - tokens.start
    chinese = ~table.forms["spaced"][forms] & ~tokens.listed
    single, initial = chinese & (sizes == 1), table.forms["initial"][forms]
    piece = np.where(single, ~_GRAMMAR[initial], chinese & _NO_FULL_WORD[tokens.kind])
    surname, content = single & IS_SURNAME[initial], IS_CONTENT[tokens.kind]
    longest = np.where(_GUESSED[tokens.kind], _LONGEST_FOREIGN_NAME, _LONGEST)
    touches = (tokens.end == after(tokens.start)) & (sizes + after(sizes) <= longest)
    unnamed = touches & surname & after(chinese & _UNNAMED[initial])  # 陈某
    pairs = piece & after(piece) & (content | after(content)) | surname & after(
        chinese & content & (sizes == 2)
    )
    at = where_true(pairs & touches)
    documents = tokens.documents(joined)
    keys = table.keys[forms[at]] * table.shifts[forms[at + 1]] + table.keys[forms[at + 1]]
    together = repeats(documents[at], keys)
    if not unnamed.any() and together.max(initial=0) < 2:
        return
    # A sentence that is merely said twice shows nothing: a word has different neighbours.
    setting = keys + table.keys[forms[at - 1]] * np.uint64(3) + table.keys[forms[at + 2]] * np.uint64(5)
    varied = repeats(documents[at], setting) < together
    at, together = at[varied], together[varied]
    parts = np.concatenate((at, at + 1))
    # Each of these is (2, pairs): the first parts, then the second.
    share = together / counts_in_documents(
        documents, table.keys[forms], documents[parts], table.keys[forms[parts]]
    ).reshape(2, -1)
    long, grammatical = (sizes[parts] > 1).reshape(2, -1), ~content[parts].reshape(2, -1)
    # A name that also occurs without its neighbour is already whole, as 宝玉 is in 宝玉 忙.
    bound = (share >= _NEARLY_ALWAYS).any(axis=0) & ((share >= _NEARLY_ALWAYS) | ~long).all(axis=0)
    bound &= ((share >= _MOSTLY) | ~grammatical).all(axis=0)
    bound &= (together > 2) | ((share >= _MOSTLY) & ~grammatical).all(axis=0)
    # A verb after a longer piece is what that name does.
    bound &= ~long[0] | (tokens.kind[at + 1] != Kind.ZH_VERB_CHARACTER) | (together > 3)
    unnamed[at[bound]] = True
    at = where_true(unnamed & ~before(unnamed))
    kinds = np.where(tokens.kind[at] == Kind.ZH_VERB_CHARACTER, Kind.ZH_VERB, Kind.ZH_NEW_WORD)
    is_person = tokens.kind[at] == Kind.ZH_PERSON
    is_person |= surname[at] & ((sizes[at + 1] == 2) | _UNNAMED[initial[at + 1]])
    join(tokens, table, at, at + 1, np.where(is_person, Kind.ZH_PERSON, kinds), "nz", UNLISTED_RARITY)
