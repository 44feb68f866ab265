"""Takes what is not shown out of an OpenDocument text or presentation."""

from collections.abc import Iterator

from lxml import etree

from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.office.package import Element, Package, name_of, remove, text_in
from tfidf_cli.readers.office.slide_marks import mark_odp_slides

_STYLE_DEPTH = 20
_FAMILIES = {"span": "text", "a": "text", "p": "paragraph", "h": "paragraph", "page": "drawing-page"}


def shown_parts(package: Package, hidden: Hidden) -> dict[str, bytes]:
    content, shared = package.tree("content.xml"), package.tree("styles.xml")
    # A comment or a ruby text would be spliced into the sentence that it stands beside.
    for element in list(content.iter("{*}annotation", "{*}ruby-text")):
        remove(element)
    _leave_out_deletions(content, hidden)
    styles = _Styles([*shared.iterfind("{*}styles/{*}style"), *content.iter("{*}style")])
    layers = {_attributes(each).get("name") for each in shared.iter("{*}layer") if _is_switched_off(each)}
    slides = content.findall("{*}body/{*}presentation/{*}page")
    for element, kind in list(_unseen(content, styles, layers)):
        if element.getparent() is not None and hidden.leaves_out(kind, _own_words(element)):
            remove(element)
    mark_odp_slides(slides)
    return {"content.xml": etree.tostring(content, encoding="utf-8")}


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _own_words(element: Element) -> str:
    """An empty page of notes still has a field for its number."""
    return text_in(element).replace("<number>", "")


def _is_switched_off(element: Element) -> bool:
    """A condition cannot be worked out here, so it hides unless the file gives its outcome."""
    own = _attributes(element)
    is_hidden = own.get("is-hidden", "true" if own.get("display") == "condition" else "false")
    return own.get("display") == "none" or own.get("visibility") == "hidden" or is_hidden == "true"


class _Styles:
    def __init__(self, styles: list[Element]) -> None:
        self._by_name = {
            (own.get("family"), own.get("name")): style for style in styles for own in [_attributes(style)]
        }

    def hides(self, family: str, name: str | None) -> bool:
        """Whether a style, or failing that the style behind it, is set to hidden."""
        for _ in range(_STYLE_DEPTH):
            if name is None or (style := self._by_name.get((family, name))) is None:
                break
            for properties in style.iterchildren("{*}text-properties", "{*}drawing-page-properties"):
                if _attributes(properties).keys() & {"display", "visibility"}:
                    return _is_switched_off(properties)
            name = _attributes(style).get("parent-style-name")
        return False


def _unseen(content: Element, styles: _Styles, layers: set[str | None]) -> Iterator[tuple[Element, str]]:
    for element in content.iterfind("{*}body//*"):
        tag, own = name_of(element), _attributes(element)
        if tag == "notes":
            yield element, kinds.NOTES
        elif tag in _FAMILIES and styles.hides(_FAMILIES[tag], own.get("style-name")):
            yield element, kinds.SLIDES if tag == "page" else kinds.TEXT
        elif _is_switched_off(element) or own.get("layer", "") in layers:
            yield element.getparent() if tag == "hidden-paragraph" else element, kinds.TEXT


def _leave_out_deletions(content: Element, hidden: Hidden) -> None:
    """Deleted text is kept either in the list of changes, or in its place between two marks."""
    deleted = {
        _attributes(deletion.getparent()).get("id"): " ".join(
            map(text_in, deletion.iterchildren("{*}p", "{*}h"))
        )
        for deletion in content.iter("{*}deletion")
    }
    open_marks: set[str | None] = set()
    for event, element in etree.iterwalk(content, ("start", "end")) if deleted else ():
        tag, change = name_of(element), _attributes(element).get("change-id")
        if event == "end" and change in deleted:
            if tag == "change-start":
                open_marks.add(change)
            elif tag == "change-end":
                open_marks.discard(change)
            elif not hidden.leaves_out(kinds.DELETIONS, deleted[change]):
                element.tail = deleted[change] + (element.tail or "")
        following = "text" if event == "start" else "tail"
        if open_marks and hidden.leaves_out(kinds.DELETIONS, getattr(element, following) or ""):
            setattr(element, following, None)
