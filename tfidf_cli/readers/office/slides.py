"""Takes what an audience does not see out of a PPTX file."""

from lxml import etree

from tfidf_cli.readers import hidden as kinds
from tfidf_cli.readers.hidden import Hidden
from tfidf_cli.readers.office.package import Element, Package, name_of
from tfidf_cli.readers.office.slide_marks import mark_pptx_slide

_SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic", "{*}cxnSp")
_TRUE, _FALSE = ("1", "true"), ("0", "false")


def shown_parts(package: Package, hidden: Hidden) -> dict[str, bytes]:
    main = package.related("").get("officeDocument")
    size = package.tree(main).find("{*}sldSz")
    parts = {}
    for name in package.members:
        if name.endswith(".xml") and "slide" in name and "layout" not in name and "master" not in name:
            root = package.tree(name)
            for shape in list(root.iter(*_SHAPES)):
                kind = _kind_of(shape, root, size)
                # A page of notes has fields, such as its number, even if nothing was written on it.
                words = "".join(run.findtext("{*}t", "") for run in shape.iter("{*}r"))
                if kind and hidden.leaves_out(kind, words):
                    shape.getparent().remove(shape)
            if name_of(root) == "sld":
                mark_pptx_slide(root)
            parts[name] = etree.tostring(root, encoding="utf-8")
    return parts


def _kind_of(shape: Element, root: Element, size: Element | None) -> str | None:
    """Why a shape is not seen, if it is not."""
    if name_of(root) == "notes":
        return kinds.NOTES
    if root.get("show") in _FALSE:
        return kinds.SLIDES
    properties = shape.find("*/{*}cNvPr")
    is_hidden = properties is not None and properties.get("hidden") in _TRUE
    return kinds.TEXT if is_hidden or (size is not None and _is_off_the_slide(shape, size)) else None


def _is_off_the_slide(shape: Element, size: Element) -> bool:
    """A shape in a group is placed within that group, and a turned one reaches beyond its frame."""
    frame = next(shape.iter("{*}xfrm"), None)
    if frame is None or frame.get("rot", "0") != "0" or name_of(shape.getparent()) != "spTree":
        return False
    corner, extent = frame.find("{*}off"), frame.find("{*}ext")
    if corner is None or extent is None:
        return False
    return any(
        not -int(extent.get(length, 0)) <= int(corner.get(axis, 0)) <= int(size.get(length, 0))
        for axis, length in (("x", "cx"), ("y", "cy"))
    )
