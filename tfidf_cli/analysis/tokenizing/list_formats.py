"""The line formats of users' word lists."""

import re
from collections.abc import Iterable

_DICTIONARY_LINE = re.compile(r"(.+?)(?:[ \t]+(\d+))?(?:[ \t]+([a-z]{1,4}))?")
_JIEBA_TAG = re.compile(r"[a-z]|[adntvz]g|[av][dn]|n[rstwxz]|nrt|nrfg|eng|mq|r[rz]|v[iq]|u[dgjlvz]")
_LIST_SEPARATOR = re.compile(r"\s*[,，\t]\s*")
_IS_COMMENT = re.compile(r"#(\s|$)").match


def entries(lines: Iterable[str]) -> tuple[str, ...]:
    """The lines that are neither blank nor comments."""
    return tuple(line for line in map(str.strip, lines) if line and not _IS_COMMENT(line))


def dictionary_entry(line: str) -> tuple[str, int | None]:
    """The term and frequency of `term [frequency] [tag]`."""
    if "\t" in line:
        term, *rest = (field.strip() for field in line.split("\t"))
        return term, next((int(field) for field in rest if field.isdecimal()), None)
    match = _DICTIONARY_LINE.fullmatch(line)
    assert match
    term, frequency, tag = match.groups()
    if tag and not frequency and not _JIEBA_TAG.fullmatch(tag):
        return line, None  # "Big data" is a term, and not "big" with the tag "data".
    return term, int(frequency) if frequency else None


def dictionary_terms(line: str) -> list[tuple[str, int | None]]:
    """`Windows 11` is either a term, or Windows with a frequency. Both are kept whole where a text has them.

    Only a Latin word is followed by a number of its own, which Chinese would write with no space.
    """
    term, frequency = dictionary_entry(line)
    is_ambiguous = line == f"{term} {frequency}" and term[-1].isascii()
    return [(term, frequency), *[(line, None)] * is_ambiguous]


def synonym_group(line: str) -> list[str]:
    """The spellings of `Kubernetes, k8s` or `k8s => Kubernetes`, with the one to show first."""
    variants, arrow, shown = line.replace("->", "=>").partition("=>")
    spellings = [shown.strip()] if arrow else []
    return [spelling for spelling in spellings + _LIST_SEPARATOR.split(variants.strip()) if spelling]
