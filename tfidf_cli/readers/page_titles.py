"""A web page's title, without the name of its site."""

import re

from selectolax.lexbor import LexborHTMLParser

from tfidf_cli.readers.blocks import flowed
from tfidf_cli.readers.wrapping import width

_HAN = "[\u4e00-\u9fff，。！？：”）》]"
# A bare "-" or "_" separates only beside Chinese: COVID-19 and snake_case are words.
_SEPARATOR = re.compile(
    rf" ?(?:[|｜丨»]|::(?= |$)|--+) ?| [-–—_·•/@] |(?<={_HAN}) ?[-_] ?|(?<!\d)-(?={_HAN})| ?_(?={_HAN})"
)
_HEADINGS_TRIED = 20
_TITLE_CHARACTERS = 500


def page_title(tree: LexborHTMLParser) -> str:
    element = tree.css_first("title:not(svg title)")
    shared = tree.css_first('meta[property="og:title"]')
    shared_title = flowed(shared.attributes.get("content") or "") if shared else ""
    title = (flowed(element.text()) if element else "") or shared_title
    if len(title) > _TITLE_CHARACTERS:
        return title
    segments = [segment for segment in _SEPARATOR.split(title) if segment.strip()] or [title]
    longest = max(segments, key=width)
    headings = [flowed(node.text()) for node in tree.css("h1, h2")[:_HEADINGS_TRIED]]
    # A heading that is part of the title shows where the site's name begins, unless it is that name.
    headlines = [
        heading
        for heading in headings
        if (longest in heading and heading in title)
        or heading == segments[0]
        or (len(heading) * 2 > len(title) and title.startswith((f"{heading}-", f"{heading}_")))
    ]
    if headlines:
        return max(headlines, key=len)
    return (longest if width(longest) > 2 * width(segments[0]) else segments[0]).strip()
