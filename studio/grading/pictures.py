"""The pictures that a write-up shows, made safe to store and display.

Each is drawn anew from its pixels, so no script, link or camera location survives.
"""

import base64
import io
import posixpath
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from urllib.parse import unquote

from studio.base import limits
from studio.model.results import DocumentText, Picture

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_WIDEST, _TALLEST = 1200, 2400
_TAG = re.compile(r"""<img\b[^<>]*?\bsrc\s*=\s*["']([^"'<>]+)""", re.IGNORECASE)


def _sources(markdown: str) -> Iterator[str]:
    if "![" in markdown:
        from markdown_it import MarkdownIt

        for block in MarkdownIt().enable("table").parse(markdown):
            yield from (str(token.attrs["src"]) for token in block.children or () if token.type == "image")
    yield from _TAG.findall(markdown)


def _redrawn(data: bytes) -> Picture | None:
    from PIL import Image, ImageOps

    saved = io.BytesIO()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
                if image.width * image.height > limits.PICTURE_PIXELS:
                    return None
                image.thumbnail((_WIDEST, _TALLEST), reducing_gap=1)
                upright = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
        upright.info.clear()
        upright.save(saved, "WEBP", method=0)
    except Exception:  # Pillow has no one error for a damaged picture.
        return None
    return {"type": "image/webp", "data": base64.b64encode(saved.getvalue()).decode()}


def pictures_of(documents: Iterable[DocumentText], files: Mapping[str, bytes], root: str) -> dict[str, Picture]:
    """By their address in the write-up. Only files that were handed in: nothing is fetched."""
    found: dict[str, bytes] = {}
    for document in documents:
        for source in _sources(document["text"]):
            path = unquote(re.split(r"[?#]", source)[0]).replace("\\", "/")
            folder = root if path.startswith("/") else posixpath.dirname(document["file"])
            if data := files.get(posixpath.normpath(posixpath.join(folder, path.lstrip("/")))):
                found[source] = data
    drawn = ((source, _redrawn(data)) for source, data in islice(found.items(), limits.PICTURES))
    return {source: picture for source, picture in drawn if picture}
