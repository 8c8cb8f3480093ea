"""Images, checked and cleaned so that they can neither stop Typst nor load anything."""

import base64
import io
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

from lxml import etree
from PIL import Image, ImageOps

from ..messages import message, worded
from .nodes import Element, Noticed, Picture

SVG = "http://www.w3.org/2000/svg"
MIMETYPES = {"svg": "image/svg+xml", "png": "image/png", "jpg": "image/jpeg"}
OUTPUT_TYPES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
POINTS = {"": 0.75, "px": 0.75, "pt": 1.0, "pc": 12.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4}
# Scripts, links to other files, and what editors record about the file.
_UNWANTED = f"""//*[namespace-uri() != '{SVG}']
    | //svg:script | //svg:foreignObject | //svg:metadata
    | //svg:image[not(@*[local-name() = 'href'][starts-with(., 'data:image/')])]"""
_UNWANTED_ATTRIBUTES = """//@*[starts-with(name(), 'on')
    or namespace-uri() and not(contains(namespace-uri(), 'www.w3.org'))
    or local-name() = 'href' and not(starts-with(., '#') or starts-with(., 'data:image/'))]"""


class NotAPicture(ValueError):
    """Bytes that are no image, or a damaged one."""


def read(data: bytes, alt: str = "") -> Picture:
    """A picture from the bytes of an SVG or of any raster format that Pillow reads."""
    try:
        is_svg = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
        return replace(_vector(data) if is_svg else _raster(data), alt=alt)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise NotAPicture from error


def from_bundle(bundle: Mapping[str, Any]) -> Picture:
    """The best image in an output or an attachment."""
    kind = next((kind for kind in (*OUTPUT_TYPES, *bundle) if kind in bundle), "")
    text = "".join(bundle.get(kind, ""))
    try:
        # An output holds SVG as text, an attachment in base64.
        return read(text.encode() if "<" in text else base64.b64decode(text))
    except ValueError as error:
        raise NotAPicture from error


def find(source: str, folder: Path | None, attachments: Mapping[str, Any]) -> Picture | Element:
    """The picture that an ``<img>`` names, or a notice in its place. Nothing is downloaded."""
    scheme, _, rest = source.partition(":")
    name = message("(unnamed)") if scheme == "data" else PureWindowsPath(unquote(source)).name
    if re.match(r"https?:|ftp:|[/\\]{2}", unquote(source), re.IGNORECASE):
        problem = message(
            "The picture {name} is on the web; save it beside the notebook to print it.", name=name
        )
    else:
        problem = message("The picture {name} was not found.", name=name)
        try:
            if scheme == "attachment":
                return from_bundle(attachments.get(rest) or attachments[unquote(rest)])
            if scheme == "data":
                header, _, payload = rest.partition(",")
                data = unquote_to_bytes(payload)
                return read(base64.b64decode(data) if header.endswith("base64") else data)
            if folder is not None and (folder / unquote(source)).is_file():
                return read((folder / unquote(source)).read_bytes())
        except (KeyError, OSError):
            pass
        except ValueError:
            problem = message(
                "The picture {name} is damaged, or in a format that cannot be printed.", name=name
            )
    if folder is not None:
        warnings.warn(str(problem), Noticed, stacklevel=2)
    return Element("notice", [worded(problem)])


def resized(picture: Picture, width: object, height: object) -> Picture:
    """The picture at a width or height given as in HTML, keeping its proportions."""
    percentage = re.fullmatch(r"(\d+(\.\d+)?)%", str(width))
    wide = float(percentage[1]) / 100 * 6.5 * 72 if percentage else _points(width)
    scale = wide / picture.width or _points(height) / picture.height or 1
    return replace(picture, width=picture.width * scale, height=picture.height * scale)


def data_uri(data: bytes, suffix: str) -> str:
    return f"data:{MIMETYPES[suffix]};base64,{base64.b64encode(data).decode()}"


def as_svg(picture: Picture) -> bytes:
    """A drawing as it is, or pixels wrapped in one."""
    if picture.suffix == "svg":
        return picture.data
    size = f'width="{picture.width:f}" height="{picture.height:f}"'
    image = f'<image {size} href="{data_uri(picture.data, picture.suffix)}"/>'
    return f'<svg xmlns="{SVG}" {size}>{image}</svg>'.encode()


def _points(length: object) -> float:
    match = re.fullmatch(r"\s*(\d*\.?\d+)\s*([a-z]*)\s*", str(length))
    return float(match[1]) * POINTS.get(match[2], 0) if match else 0


def _raster(data: bytes) -> Picture:
    """The pixels alone: a file's other fields can name a person, a place or a path."""
    with Image.open(
        io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"]
    ) as file:
        photo = file.format in ("JPEG", "MPO")
        dpi = max(96.0, float(file.info.get("dpi", (96,))[0]))
        image = ImageOps.exif_transpose(file).convert("RGB" if photo else "RGBA")
    image.info.clear()
    clean = io.BytesIO()
    image.save(clean, "JPEG" if photo else "PNG", quality=95)
    width, height = (72 * pixels / dpi for pixels in image.size)
    return Picture(clean.getvalue(), "jpg" if photo else "png", width, height)


def _vector(data: bytes) -> Picture:
    if not re.search(rb"<svg[^>]*\sxmlns=", data):
        data = data.replace(b"<svg", f'<svg xmlns="{SVG}"'.encode(), 1)
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    # matplotlib writes a label's control characters, which XML forbids.
    root = etree.fromstring(re.sub(rb"[\x00-\x08\x0b-\x1f]", b"", data).strip(), parser)
    if root.tag != f"{{{SVG}}}svg":
        raise NotAPicture
    for element in root.xpath(_UNWANTED, namespaces={"svg": SVG}):
        element.getparent().remove(element)
    for attribute in root.xpath(_UNWANTED_ATTRIBUTES):
        del attribute.getparent().attrib[attribute.attrname]
    box = [float(part) for part in root.get("viewBox", "").replace(",", " ").split()][2:]
    width, height = _points(root.get("width")), _points(root.get("height"))
    if len(box) == 2 and min(box) > 0:
        scale = width / box[0] or height / box[1] or POINTS["px"]
        width, height = width or box[0] * scale, height or box[1] * scale
    else:
        width, height = width or 225, height or 112.5  # a browser's 300 by 150 pixels
        root.set("viewBox", f"0 0 {width / POINTS['px']:g} {height / POINTS['px']:g}")
    root.attrib.update({"width": f"{width:g}pt", "height": f"{height:g}pt"})
    row_labels = float(root.get("data-row-labels", 0))
    return Picture(etree.tostring(root, encoding="utf-8"), "svg", width, height, "", row_labels)
