"""What surrounds an article and survives extraction: link lists, labels, buttons and footers."""

import re

from tfidf_cli.readers.text.blocks import Block
from tfidf_cli.readers.text.wrapping import ends_sentence, width

_LABEL_CHARACTERS = 30
_NOTICE_COLUMNS = 240
_PARAGRAPH_COLUMNS = 80
_DECORATION = r"[\W\d_]*"

# Headings of the boxes that follow an article.
_RELATED = re.compile(
    rf"{_DECORATION}(?:(?:相[关關]|[热熱][门門点]?|精彩|推[荐薦]|延伸|更多|最新|[编編][辑輯]|为[你您]|往期)+\w{{0,2}}"
    r"(?:推[荐薦]|[阅閱][读讀]|新[闻聞]|文章|[报報][道導]|[链連][接結]|[专專][题題]|[视視][频頻]|[评評][论論]|搜索|排行)"
    r"|猜你喜[欢歡]|(?:[网網]友|发表|全部)[评評][论論]|[责責]任?[编編][辑輯]? ?[:：].{1,20}|[上下]一篇.*"
    r"|related(?: articles| posts| stories)|you (?:may|might) also like|more stories"
    r"|read next|leave a (?:comment|reply)"
    rf"){_DECORATION}",
    re.I,
)
_BUTTONS = re.compile(
    rf"(?:{_DECORATION}(?:分享到?|收藏|打印|字[号體体]|[大中小]|[编編][辑輯]|收起|展开|全文|目录|返回\w\w|点赞|评论|举报|关闭"
    r"|微信|微博|朋友圈|QQ|空间|留言|关注|广告|正文|advertisement|comments?|share(?: this)?|tweet|print)"
    rf")++{_DECORATION}",
    re.I,
)
_INSERTS = re.compile(
    rf"{_DECORATION}(?:[编編][辑輯]|收起|展开|分享到|[广廣]告|目[录錄]|advertisement){_DECORATION}", re.I
)
_NOTICE = re.compile(
    r"^\W*(?:[点點][击擊]|[请請][点點]|[扫掃][描码碼一]|长按|click here|follow us|sign up for)"
    r"|[扫掃][描码碼]\w{0,8}[关關][注註]|[点點][击擊](?:查看|进入|这里|此处)|版[权權]所有|[转轉][载載]\w{0,6}[注註]明|未[经經]\w{0,12}[转轉][载載]|不良信息举报"
    r"|举报(?:电话|邮箱)[:：]|ICP[备证備]|[仅僅](?:代表|供其表达)\w{0,8}(?:[观觀][点點]|看法)|^\W*(?:免[责責]|特别|版[权權])[声聲]明"
    r"|all rights reserved|copyright ?(?:©|\(c\)|\d{4})|^©",
    re.I,
)


def without_clutter(blocks: list[Block]) -> list[Block]:
    blocks = _before_related([block for block in blocks if any(map(str.isalnum, block.text))])
    paragraphs = [index for index, block in enumerate(blocks) if _is_content(block)]
    first, last = (paragraphs[0], paragraphs[-1]) if paragraphs else (0, -1)
    kept = [block for index, block in enumerate(blocks) if not _is_clutter(block, first < index < last)]
    while len(kept) > 1 and len(kept[-1].text) <= _LABEL_CHARACTERS and kept[-1].text.endswith((":", "：")):
        kept.pop()  # the label of a list of links that is gone
    return kept


def _is_clutter(block: Block, is_inside_article: bool) -> bool:
    """Inside an article, 微信 may be a heading and 点击这里 an instruction that the author wrote."""
    text = block.text
    if _is_notice(block):
        return not (is_inside_article and ends_sentence(text))
    if len(text) > _LABEL_CHARACTERS:
        return False
    label = _INSERTS if is_inside_article else _BUTTONS
    return bool(label.fullmatch(text) or _RELATED.fullmatch(text))


def _is_notice(block: Block) -> bool:
    return width(block.text) <= _NOTICE_COLUMNS and _NOTICE.search(block.text) is not None


def _is_content(block: Block) -> bool:
    return width(block.text) >= _PARAGRAPH_COLUMNS and ends_sentence(block.text) and not _is_notice(block)


def _before_related(blocks: list[Block]) -> list[Block]:
    """Cut at the first "related articles" or editor's line that has nearly all the prose above it."""
    prose = [
        len(block.text) if ends_sentence(block.text) and not _is_notice(block) else 0 for block in blocks
    ]
    total, above = sum(prose), 0
    for index, block in enumerate(blocks):
        above += prose[index]
        if above > total * 0.85 and len(block.text) <= _LABEL_CHARACTERS and _RELATED.fullmatch(block.text):
            return blocks[:index]
    return blocks
