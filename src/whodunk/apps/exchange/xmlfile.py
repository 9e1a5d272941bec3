"""Writing XML in which any text stays text."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from whodunk.io.files import write_text

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def add(parent: Element, tag: str, /, **children: object) -> Element:
    """A new element that holds an element of text for each keyword."""
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name).text = str(text)
    return element


def write_xml(path: Path, root: Element) -> None:
    ElementTree.indent(root)
    text = _NOT_XML.sub(" ", ElementTree.tostring(root, encoding="unicode"))
    write_text(path, f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n')
