"""Simple formulas as ordinary text with italics, subscripts and superscripts.

In Word, such text takes the size and typeface of what surrounds it, and is easier to edit than an
equation. Fractions, accents and the like are left as equations.
"""

import html

from lxml.html import HtmlElement

SCRIPTS = {"msub": ("sub",), "msup": ("sup",), "msubsup": ("sub", "sup")}
SPACED = set("=<>≤≥≠≈∼≃≡∝∈→∣+−×±⋅")
FUNCTION_APPLICATION, THIN_SPACE, NARROW_SPACE = "\u2061", "\u2009", "\u202f"


def as_text(formula: HtmlElement) -> str | None:
    """The HTML of a MathML formula, or None if text cannot show it."""
    for element in formula.iterdescendants():
        is_plain = element.tag in ("semantics", "mrow", "mi", "mn", "mo", "mtext", "mspace")
        if element.get("class") or element.get("mathvariant", "normal") != "normal":
            return None
        if not is_plain and (element.tag not in SCRIPTS or _is_in_script(element)):
            return None
    return _written(formula)


def _is_in_script(element: HtmlElement) -> bool:
    ancestors = (element, *element.iterancestors())
    return any(
        one.getprevious() is not None and one.getparent().tag in SCRIPTS for one in ancestors
    )


def _written(element: HtmlElement) -> str:
    text = html.escape(element.text or "")
    if element.tag in SCRIPTS:
        base, *scripts = map(_written, element)
        pairs = zip(SCRIPTS[element.tag], scripts, strict=True)
        return base + "".join(f"<{tag}>{script}</{tag}>" for tag, script in pairs)
    if element.tag == "mi" and len(text) == 1 and text.isalpha() and not element.get("mathvariant"):
        return f"<i>{text}</i>"
    if element.tag == "mspace" or text == FUNCTION_APPLICATION:
        return NARROW_SPACE
    if element.tag == "mo" and not _is_in_script(element):
        before = element.getprevious()
        is_sign = before is None or (before.tag == "mo" and before.text not in (")", "]", "′"))
        if element.text in SPACED and not is_sign:
            return f"{NARROW_SPACE}{text}{THIN_SPACE}"
        return text + NARROW_SPACE * (text == "," or text.isalpha())
    return text + "".join(map(_written, element))
