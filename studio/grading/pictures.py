"""The pictures that a write-up shows, made safe to store and display.

Each is drawn anew from its pixels, so no script, link or camera location survives.
"""

import base64
import io
import warnings
from itertools import islice

from studio.base import limits
from studio.facts import Facts
from studio.model.results import Picture
from studio.writeup import writeup_files
from studio.writeup.links import linked_path, links_in

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_WIDEST, _TALLEST = 1200, 2400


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


def pictures_of(facts: Facts) -> dict[str, Picture]:
    """By their address in the write-up. Only files that were handed in: nothing is fetched."""
    found: dict[str, bytes] = {}
    for document in facts.get(writeup_files):
        text = "\n".join(document.lines)
        paragraphs = text.split("\n\n") if "![" in text or "<img" in text.lower() else ()
        for link in (link for each in paragraphs for link in links_in(each, text) if link.is_picture):
            if data := facts.submission.files.get(linked_path(link.target, document.file, facts) or ""):
                found[link.target] = data
    drawn = ((source, _redrawn(data)) for source, data in islice(found.items(), limits.PICTURES))
    return {source: picture for source, picture in drawn if picture}
