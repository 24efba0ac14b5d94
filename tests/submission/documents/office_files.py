"""Real .docx and PDF files, as small as their formats allow."""

import io
import zipfile
from xml.sax.saxutils import escape

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MAIN_PART = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"


def _paragraph(text):
    style = '<w:pPr><w:pStyle w:val="Heading2"/></w:pPr>' if text.startswith("#") else ""
    return f'<w:p>{style}<w:r><w:t xml:space="preserve">{escape(text.lstrip("# "))}</w:t></w:r></w:p>'


def _block(text):
    if not text.startswith("|"):
        return "".join(map(_paragraph, text.splitlines()))
    rows = [line.strip("|").split("|") for line in text.splitlines() if "---" not in line]
    cells = ("".join(f"<w:tc>{_paragraph(cell.strip())}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(markdown):
    body = "".join(map(_block, markdown.split("\n\n")))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{_PACKAGE}/content-types"/>')
        relation = f'<Relationship Id="r1" Type="{_MAIN_PART}" Target="word/document.xml"/>'
        archive.writestr("_rels/.rels", f'<Relationships xmlns="{_PACKAGE}/relationships">{relation}</Relationships>')
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>')
    return buffer.getvalue()


def pdf(text, pages=1):
    """Markup is dropped, as it is by printing."""
    lines = (line.lstrip("#| ").replace(" |", "").replace("`", "") for line in text.splitlines() if "---" not in line)
    shown = "".join("({}) Tj T*\n".format(line.replace("(", r"\(").replace(")", r"\)")) for line in lines if line)
    content = f"BT /F1 9 Tf 12 TL 20 800 Td\n{shown}ET"
    page = (
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 3 0 R >> >> >>"
    )
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {pages} /Kids [{' '.join(f'{5 + n} 0 R' for n in range(pages))}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        *[page] * pages,
    ]
    file, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{file}xref\n0 {size}\n{index}trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF".encode()
    )
