"""Read XML with entities and network access off, and write it so that offsets hold."""

import re
from collections.abc import Mapping

from lxml import etree

from timeloom.core.document import MAX_CHARACTERS
from timeloom.core.files.messages import NoteCounter, file_error

Element = etree._Element

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_NO_ENTITIES = "XML entities are not expanded, for safety. Write their text in their place."


def parse_xml(source: str, name: str) -> Element:
    # The text is already decoded, so a declared encoding no longer applies.
    source = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), source)
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        encoding="utf-8",
    )
    prologue = re.search(r"<!ENTITY\s|<[^\W\d]", source)
    if prologue and prologue[0].startswith("<!"):
        raise file_error(name, source.count("\n", 0, prologue.start()) + 1, _NO_ENTITIES)
    try:
        root = etree.fromstring(source.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if "XML_PARSE_HUGE" in error.msg:
            cause = f"the XML is over the limit of {MAX_CHARACTERS:,} characters or 256 levels."
            raise file_error(name, error.lineno, cause) from None
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
        raise file_error(name, error.lineno, f"the XML is not well formed: {cause}.") from None
    for element in root.iter():
        if not isinstance(element.tag, str):
            raise file_error(name, line_of(element), _NO_ENTITIES)
        element.tag = element.tag.rpartition("}")[2]
    return root


def line_of(element: Element) -> int | None:
    line: object = element.sourceline
    return line if isinstance(line, int) else None


def attributes_of(element: Element) -> dict[str, str]:
    """The attributes that have a value."""
    return {str(key): str(value) for key, value in element.attrib.items() if value}


def writable(text: str, losses: NoteCounter) -> str:
    """The text with a space for each character that XML forbids."""
    text, count = _FORBIDDEN.subn(" ", text)
    losses.add("XML forbids control characters: spaces stand for {n} in the text.", count)
    return text


def escape(text: str) -> str:
    return _FORBIDDEN.sub(" ", text).translate(_IN_TEXT)


def open_tag(tag: str, attributes: Mapping[str, str | None], *, empty: bool = False) -> str:
    written = "".join(
        f' {key}="{_FORBIDDEN.sub(" ", value).translate(_IN_ATTRIBUTE)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written} />" if empty else f"<{tag}{written}>"
