"""Where the tokens end inside a substring of a spaced script, such as "(TCP/IP)," or "Bob's"."""

import re

_LETTER = r"\w\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e"
_LETTERS = f"[{_LETTER}]+"
_URL = r"""(?i:(?:https?|ftp|file)://|www\.)[!#-&*-;=?-~]*[\w/]
    | (?<!\w)@\w{2,30}
    | [\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+
    | (?:[a-z0-9-]{1,63}\.){1,5}(?:com|org|net|edu|gov|cn|uk)\b(?:/[!#-&*-;=?-~]*)?
    | (?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,4}/[!#-&*-;=?-~]+"""
# The first three choices change no result. They settle the commonest tokens without trying the others.
_WORD_OR_MARK = rf"""[A-Za-z]++(?![{_LETTER}\-&'’`´+\#/(]|\.\w)
    | [^{_LETTER}.'’]
    | \d++(?![{_LETTER}\-'’]|[.,:]\w)
    | (?:[A-Za-z]\.){{2,6}}(?![a-z])                                   # U.S.
    | (?:[A-Z][a-z]\.[A-Z]|[A-Z]\.[A-Z][a-z]?)(?![\w-])\.?               # Ph.D. and B.Sc
    | (?:[A-Z]{{1,3}}/[A-Z0-9]{{1,2}}|[A-Z]{{1,2}}/[A-Z]{{3}})(?![\w+#/])  # TCP/IP, but not CPU/GPU
    | \d(?:,\d){{1,5}}(?:-[A-Za-z]\w*)+                                  # 1,3-butadiene
    | \d+(?:[.,:]\d+)+(?!\w)
    | (?<=\w)['’](?i:s|ll|re|ve|d|m)\b
    | (?:(?<![\w.])\.(?=(?:NET|Net)\b))? {_LETTERS}
      (?: -{_LETTERS}
        | (?<=[A-Z])&[A-Z]\b                                           # AT&T
        | (?<=[Nn])[`´][Tt]\b                                           # isn`t
        | ['’](?!(?i:s|ll|re|ve|d|m)\b){_LETTERS}
        | (?<=\d)\.\d\w*                                               # GPT-3.5
        | \.(?i:js|ts|py|net|io|ai|com|org|cpp|sh|md|txt|json|xml|ya?ml|toml|html|css|exe|dll|php)\b
      )*
      (?: (?<=[A-Za-z])\+\+(?:\d\d\b)? | (?<=\b[A-Za-z])\# )?
    | ."""
_TOKENS = re.compile(_WORD_OR_MARK, re.VERBOSE | re.DOTALL).findall
_TOKENS_OR_URLS = re.compile(f"{_URL}\n|{_WORD_OR_MARK}", re.VERBOSE | re.DOTALL).findall
_MAY_HOLD_A_URL = re.compile(r"@|://|\.(?:[a-z]{2}|(?<=[Ww]{3}\.))").search
is_url = re.compile(_URL, re.VERBOSE).fullmatch
_KANA = re.compile("([ぁ-ゟ]+|[ァ-ヺー]+)")


def split(substring: str) -> list[str]:
    # In Japanese, a change between the two kinds of kana is the only sign that a word has ended.
    if not substring.isascii() and len(runs := [run for run in _KANA.split(substring) if run]) > 1:
        return [token for run in runs for token in split(run)]
    if substring.isalpha() or len(substring) == 1:
        return [substring]
    return (_TOKENS_OR_URLS if _MAY_HOLD_A_URL(substring) else _TOKENS)(substring)
