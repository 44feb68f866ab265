"""Tells a writer's own words from the earlier messages that a mail program quotes."""

import re

from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden

_QUOTED_LINE = re.compile(r"^ {0,3}>(?!From ).*", re.M)
_QUOTE_MARKS = re.compile(r"^ {0,3}>[> ]*", re.M)
_WROTE = r"\bwrote|\ba écrit ?|\bschrieb[^\n]{0,100}|\bescribió|\bescreveu|\bha scritto|\bschreef[^\n]{0,100}"
# The line above a quotation. It names a date or an address, which tells it from "On this, Darwin wrote:".
_ATTRIBUTION = (
    rf"(?:(?:On|Le|Am|El|Em|Il|Op) (?=.{{0,40}}\d).{{1,200}}(?:\n.{{0,100}})?(?:{_WROTE})"
    r"|(?=.{0,200}[\d@]).{0,400}(?:写道|寫道)|.{0,100}(?:@.{0,100} wrote|<[\w.+-]+@[\w.-]+> \w+))[:：] *$"
)
_HEADER = (
    r"\*?(?:From|To|Cc|Sent|Date|Subject|Reply-To|Von|An|Gesendet|Betreff|De|Envoyé|Objet"
    r"|发件人|收件人|抄送|发送时间|日期|主题|寄件者|收件者|寄件日期|主旨) ?[:：].*"
)
_ORIGINAL = r"-{2,40} ?(?:Original|Ursprüngliche|Message d'origine|原始|回复的原).{0,20}--+ *$"
_FORWARDED = r"(?:-{2,40} ?(?:Forwarded|转发|轉寄).{0,20}--+|Begin forwarded message:) *$"
# Outlook and others put no mark on the earlier message, but only a rule or its headers above it.
_UNMARKED_QUOTE = re.compile(
    rf"^(?:(?P<forwarded>{_FORWARDED})|{_ORIGINAL}|{_ATTRIBUTION}(?!\s*+(?:>|\Z))"
    rf"|(?=\*?(?:From|Von|De|发件人|寄件者) ?[:：])(?:{_HEADER}\n\n?){{3}})",
    re.M,
)
_SIGNATURE = re.compile(r"^-- \n(?:[^>\n].*\n?){0,10}", re.M)  # RFC 3676, section 4.3
_ADDED_LINE = re.compile(
    rf"^(?:{_ATTRIBUTION}|{_ORIGINAL}|{_FORWARDED}|{_HEADER}"
    r"|(?:Sent from (?:my|Mail|Outlook)|Get Outlook for|发自我的|从我的.{1,20}发送).{0,30}) *$",
    re.M,
)


def own_words(text: str, is_forward: bool, hidden: Hidden) -> str:
    """A forwarded message is what the mail is about, and so it stays."""
    start = _UNMARKED_QUOTE.search(text)
    if not is_forward and not (start and start["forwarded"]):
        # With nothing above it, the earlier message is all that there is to read.
        if start and text[: start.start()].strip() and hidden.leaves_out(kinds.QUOTES, text[start.end() :]):
            text = text[: start.start()]
        text = _QUOTED_LINE.sub(
            lambda line: "" if hidden.leaves_out(kinds.QUOTES, line[0]) else line[0], text
        )
    return _ADDED_LINE.sub("", _QUOTE_MARKS.sub("", _SIGNATURE.sub("", text)))


def without_attributions(text: str) -> str:
    return re.sub(f"(?m)^{_ATTRIBUTION}", "", text)
