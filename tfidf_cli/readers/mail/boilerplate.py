"""Drops the legal notices and mailing-list footers that trail below a message."""

import re

# The stock phrases of such notices. A writer may use one of them, but hardly two in one closing paragraph.
_PHRASES = re.compile(
    "|".join(
        (
            r"\b(?:this|the) (?:e-?mail|message|communication|transmission)\b",
            r"\bconfidential(?:ity)?\b|\bprivileged\b|\bdisclaimer\b|\bprohibited\b|\bunauthori[sz]ed\b",
            r"\b(?:intended|named) (?:only |solely )?(?:recipient|for|addressee)|\baddressee\b|\bin error\b",
            r"\bnotify (?:the sender|us)\b|\bvirus(?:es)?\b|\bliability\b|\bregistered (?:office|in)\b",
            r"\bunsubscribe|\bsubscri(?:bed|ption)\b|\bopt[ -]out\b|\bmailing list\b|\blistinfo\b",
            r"\byou(?:'re| are| have)? receiv(?:ed|ing)\b|\bno longer wish\b|\bwas sent to\b",
            r"\bpreferences\b|\bprivacy (?:policy|notice)\b|\bclick here\b|\bterms of (?:use|service)\b",
            r"\ball rights reserved\b|©|\bconsider the environment\b|\bbefore printing\b|\bdo not reply\b",
            r"[本此该該](?:电子|電子)?[邮郵]件|保密|[机機]密|免[责責][声聲]明|收件人|[误誤]收|通知[发發寄]件[人者]",
            r"退[订訂]|取消[订訂][阅閱]|不[想再愿]+收到|[请請]勿(?:直接)?回[复覆]|自[动動][发發]送|[隐隱]私政策|版[权權]所有",
        )
    )
)
# A notice speaks for a firm. "I cannot unsubscribe from the mailing list" is a writer's own.
_PERSONAL = re.compile(r"\b(?:i|me|my)\b|我(?![们們司])")
_LETTER = re.compile(r"[^\W\d_]")
_LINK = re.compile(r"<?(?:https?://|mailto:)\S+")
_PARAGRAPH_BREAK = re.compile(r"\n(?:[ \t]*(?:[-_=*]{2,}[ \t]*)?\n)+")
_SHARE_OF_STOCK_PHRASES = 0.15  # of a notice's letters
_LONGEST_LABEL = 40  # letters; a line this short between two notices, such as an address, goes with them


def without_boilerplate(text: str) -> str:
    """The first paragraph always stays: a message may itself be a request to unsubscribe."""
    paragraphs = _PARAGRAPH_BREAK.split(text.strip())
    end = len(paragraphs)
    for place in range(len(paragraphs) - 1, 0, -1):
        paragraph = " ".join(_LINK.sub("", paragraphs[place]).lower().split())
        letters, phrases = len(_LETTER.findall(paragraph)), set(_PHRASES.findall(paragraph))
        share = len(_LETTER.findall("".join(phrases))) / max(letters, 1)
        if _is_notice(len(phrases), share) and not _PERSONAL.search(paragraph):
            end = place
        elif letters > _LONGEST_LABEL:
            break
    return "\n\n".join(paragraphs[:end])


def _is_notice(phrases: int, share: float) -> bool:
    return phrases >= 4 or (phrases >= 2 and share >= _SHARE_OF_STOCK_PHRASES) or share > 0.6
