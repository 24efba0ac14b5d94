"""Serves one marker's desk on loopback, to the one browser that has the token."""

import secrets
from contextlib import suppress

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from studio.base import limits
from studio.base.errors import StudioError
from studio.gradebook.layout import sole_writer
from studio.review.address import LOOPBACK, listen
from studio.review.desk import Desk
from studio.review.templates import pages, render
from studio.review.views import blueprint

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STYLESHEETS = ("theme.css", "report.css", "charts.css", "review.css", "work.css")


def _explain(error: Exception) -> Response:
    """The page shows these words to the marker as they are."""
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    return Response(str(error).encode("utf-8", "backslashreplace"), 409, mimetype="text/plain")


def _script_or_style(name: str) -> Response:
    """Through the template loader, since some systems' tables give scripts a type that browsers refuse."""
    if name not in _STYLESHEETS and name not in pages().list_templates(["js"]):
        abort(404)
    return Response(render(name), mimetype="text/css" if name in _STYLESHEETS else "text/javascript")


def create_app(desk: Desk, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=limits.MB)

    @app.before_request
    def guard() -> None:
        # The token is in the path. A cookie would also be sent to every other port of this machine.
        if not secrets.compare_digest(request.path.split("/")[1].encode("utf-8", "replace"), token.encode("ascii")):
            abort(403, "Open the whole address that `studio review` printed. It changes at each launch.")
        own_origin = f"http://{request.host}"
        if request.headers.get("Origin", own_origin if request.method in ("GET", "HEAD") else None) != own_origin:
            abort(403, "Only the review page itself may send this request.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if response.status_code == 403:
            response.headers["Studio-Salt"] = desk.launch.salt
        return response

    for kind in (HTTPException, StudioError, OSError):
        app.register_error_handler(kind, _explain)
    app.get(f"/{token}/static/<name>")(_script_or_style)
    app.register_blueprint(blueprint(desk), url_prefix=f"/{token}")
    return app


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for each request would bury the address."""


class ReviewServer:
    """Listens as soon as it is made, and answers once `serve` is called."""

    def __init__(self, desk: Desk, port: int = 0) -> None:
        listener, desk.launch = listen(desk.sitting, port)
        token, port = desk.launch.token, desk.launch.port
        with listener:
            app = create_app(desk, token)
            self._server = make_server(LOOPBACK, port, app, True, request_handler=_QuietHandler, fd=listener.fileno())
        self.address = f"http://{LOOPBACK}:{port}/{token}/"
        self._desk = desk

    def serve(self) -> None:
        """Until Ctrl-C or `stop`."""
        self._server.serve_forever(poll_interval=0.1)
        with suppress(StudioError, OSError), sole_writer(self._desk.out):
            pass  # A save that is under way gets to finish.

    def stop(self) -> None:
        self._server.shutdown()
