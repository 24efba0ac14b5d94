from typing import Annotated

import typer

from studio.cli.console import say, warn
from studio.cli.mark import Marker
from studio.cli.options import OutDir


def command(
    out: OutDir,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    by: Marker = None,
    share: Annotated[str, typer.Option(metavar="K/N", help="Queue only part K of N, to split a class.")] = "1/1",
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Start with names hidden.")] = False,
) -> None:
    """Mark what needs a person, in your browser.

    Only this machine can reach the page.

    \b
    Example, for the second of three markers:
      studio review studio-out --by ana --share 2/3
    """
    import threading
    import webbrowser

    from studio.gradebook.decisions import marker_name
    from studio.gradebook.publishing import open_gradebook
    from studio.review.desk import Desk
    from studio.review.server import ReviewServer
    from studio.review.share import Share

    desk = Desk(out, marker_name(by), Share.parse(share), hide_names)
    book = open_gradebook(out)
    server = ReviewServer(desk, port)
    mine = [summary for summary in book.summaries if desk.share.holds(summary["id"])]
    waiting = sum(summary["state"] != "final" for summary in mine)
    say(f"Review page: {server.address}", "heading")
    say(f"Marking as {desk.marker}. Submissions waiting: {waiting} of {len(mine)}.")
    say("Each mark is saved as you give it. Stop with Ctrl-C.")
    for notice in book.notices:
        warn(f"studio: {notice}")
    if not no_browser:
        # A text-mode browser would not return until it was closed.
        threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    server.serve()
