"""Small pieces of HTML that the feedback and the review page share. Each escapes all that it is given."""

import html
import re

from studio.base.text import printable
from studio.model.results import QuoteData

_CODE_SPAN = re.compile(r"`([^`\n]{1,300})`")
_DIFF_HEADINGS = ("+++", "---", "@@", "diff ", "index ")
_DIFF_CLASSES = {"+": "added", "-": "removed"}


def text(value: str) -> str:
    """For an element's content. Quotes are left as they are, so it must never go into an attribute."""
    return html.escape(value if value.isprintable() else printable(value), quote=False)


def prose(message: str) -> str:
    """A verdict's words, with what they put in backticks set as code."""
    return _CODE_SPAN.sub(r"<code>\1</code>", text(message)) if "`" in message else text(message)


def place(quote: QuoteData) -> str:
    return text(f"{quote['file']}, line {quote['line']}" if quote["line"] else quote["file"])


def _diff_line(line: str) -> str:
    kind = "quiet" if line.startswith(_DIFF_HEADINGS) else _DIFF_CLASSES.get(line[:1], "")
    return f'<span class="{kind}">{text(line)}</span>'


def diff(unified: str) -> str:
    lines = "".join(map(_diff_line, unified.rstrip("\n").split("\n")))
    return f'<pre class="diff">{lines}</pre>' if unified else ""
