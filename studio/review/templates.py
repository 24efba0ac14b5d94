"""The review page's templates, scripts and styles."""

from typing import Any

from jinja2 import Environment

from studio.base.html import page_environment


def pages() -> Environment:
    return page_environment("studio.review", "studio.gradebook")


def render(template: str, **values: Any) -> str:
    return pages().get_template(template).render(values)
