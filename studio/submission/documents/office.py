"""The text of a .docx or a PDF, as lines. Their libraries are slow to import, so that waits until one is met."""

import io
import unicodedata
import zipfile

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.submission.documents.html import IMAGE, html_lines

_TOO_MUCH_MARKUP = f"unpacks to more than {limits.DOCUMENT_MARKUP_BYTES // limits.MB} MB of markup"
# What pandoc, LibreOffice and Word call code. Like backticks, it marks a quotation.
_CODE_STYLES = "\n".join(f"r[style-name='{name}'] => code" for name in ("Verbatim Char", "Source Text", "HTML Code"))
_LEAST_LETTERS_ON_A_PAGE = 20


def docx_lines(data: bytes) -> list[str]:
    """As Markdown. Pictures are marked but never opened."""
    import mammoth

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        markup = sum(size for name, size in sizes.items() if not name.startswith(("word/media/", "word/fonts/")))
        if markup > limits.DOCUMENT_MARKUP_BYTES or sum(sizes.values()) > 2 * limits.DOCUMENT_BYTES:
            raise LimitError(_TOO_MUCH_MARKUP)
        no_pictures = mammoth.images.img_element(lambda _: {})
        html = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_CODE_STYLES, convert_image=no_pictures, include_embedded_style_map=False
        )
    except LimitError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the zip, XML or Word layers.
        raise StudioError("is a damaged or protected .docx") from error
    lines = [text for _, text in html_lines(html.value)]
    if IMAGE in lines and set(lines) <= {IMAGE, ""}:
        raise StudioError("holds pictures and no text")
    return lines


def pdf_lines(data: bytes) -> list[str]:
    import logging

    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    texts, markup = [], 0
    try:
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        if len(pages) > limits.DOCUMENT_PAGES:
            raise LimitError(f"has more than {limits.DOCUMENT_PAGES} pages")
        for page in pages:
            contents = page.get_contents()
            markup += 0 if contents is None else len(contents.get_data())
            if markup > limits.DOCUMENT_MARKUP_BYTES:
                raise LimitError(_TOO_MUCH_MARKUP)
            texts.append(page.extract_text())
    except LimitError:
        raise
    except Exception as error:  # pypdf raises built-in errors as well as its own.
        raise StudioError("is a damaged or protected PDF") from error
    text = unicodedata.normalize("NFKC", "\n".join(texts))  # Ligatures become their letters.
    if sum(map(str.isalpha, text)) < _LEAST_LETTERS_ON_A_PAGE * max(len(texts), 1):
        raise StudioError("is a PDF with no text in it, such as a scan")
    return [line.rstrip() for line in text.split("\n")]
