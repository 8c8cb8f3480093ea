"""The colours, weights and alignments that HTML asks for, including a pandas Styler's."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache

from bs4 import BeautifulSoup, Tag
from PIL import ImageColor
from soupsieve import SelectorSyntaxError

from ..nodes import Style


def inline_sheets(soup: BeautifulSoup) -> None:
    """Move the rules of every ``<style>`` into the ``style`` of the elements that they select."""
    sheet = "".join(style.string or "" for style in soup.find_all("style"))
    # A DataFrame's own sheet only aligns everything right, which we decide by column.
    rules = [rule.rpartition("{") for rule in sheet.split("}") if ".dataframe" not in rule]
    if not sheet or not rules:
        return
    # A Styler writes a selector per cell, and searching the page for each would be quadratic.
    by_id = {f"#{tag['id']}": tag for tag in soup.find_all(id=True)}
    weighted = []
    for selectors, _, declarations in rules:
        for selector in filter(None, map(str.strip, selectors.split(","))):
            with suppress(SelectorSyntaxError, NotImplementedError):
                tags = [by_id[selector]] if selector in by_id else soup.select(selector)
                weighted += [(selector in by_id, tag, declarations) for tag in tags]
    sheets: dict[int, list[str]] = defaultdict(list)
    for _, tag, declarations in sorted(weighted, key=lambda rule: rule[0]):
        sheets[id(tag)].append(declarations)
    for tag in soup.find_all():
        if id(tag) in sheets:
            tag["style"] = ";".join([*sheets[id(tag)], str(tag.get("style", ""))])


def declarations(tag: Tag) -> dict[str, str]:
    text = str(tag.get("style", "")).lower().replace("!important", "")
    pairs = (declaration.partition(":") for declaration in text.split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def is_hidden(tag: Tag) -> bool:
    return tag.has_attr("hidden") or declarations(tag).get("display") == "none"


def style_of(tag: Tag, inherited: Style | None = None) -> Style:
    """An element's style, from CSS or from the attributes of older HTML."""
    css, base = declarations(tag), inherited or Style()
    align = css.get("text-align") or str(tag.get("align", "center" if tag.name == "center" else ""))
    ink = colour(css.get("color") or str(tag.get("color", "")))
    is_pale = ink and min(ImageColor.getrgb(ink)) > 200
    if is_pale and not any(map(_background, (tag, *tag.parents))):
        ink = ""  # it was meant for a background that is not printed, such as `Styler.bar`'s
    return Style(
        colour=ink or base.colour,
        fill=_background(tag) or base.fill,
        bold=css.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900") or base.bold,
        italic=css.get("font-style") in ("italic", "oblique") or base.italic,
        align=align if align in ("left", "center", "right") else base.align,
    )


def _background(tag: Tag) -> str:
    css = declarations(tag)
    fill = css.get("background-color") or css.get("background") or str(tag.get("bgcolor", ""))
    if "gradient" in fill and "transparent" not in fill:
        fill = next(iter(re.findall(r"#\w+|rgba?\(.*?\)", fill)), "")
    return colour(fill)


@lru_cache(maxsize=1024)
def colour(css: str) -> str:
    """A CSS colour as it looks on white paper, or nothing.

    >>> colour("red"), colour("rgba(0, 0, 255, 0.5)"), colour("url(x.png)")
    ('#ff0000', '#8080ff', '')
    """
    translucent = re.fullmatch(r"(rgb|hsl)a?\((.+,.+,.+),\s*(\d*\.?\d+)\s*\)", css)
    try:
        channels = ImageColor.getrgb(f"{translucent[1]}({translucent[2]})" if translucent else css)
    except ValueError:
        return ""
    opacity = min(float(translucent[3]), 1) if translucent else (*channels, 255)[3] / 255
    on_white = (round(255 - opacity * (255 - min(channel, 255))) for channel in channels[:3])
    return "#" + "".join(f"{channel:02x}" for channel in on_white)
