"""Commits in a line. A parent always comes before its child; what differs is the order of parallel branches."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping

from studio.trace.commits.history import GitCommit


def parents_first(tips: Iterable[str], stored: Mapping[str, GitCommit], *, mirrored: bool = False) -> list[GitCommit]:
    """All that the tips lead to, one branch after another. `mirrored` takes the branches the other way round."""
    order, seen, direction = [], set(), 1 if mirrored else -1
    pending = [(name, False) for name in list(tips)[::direction]]
    while pending:
        name, parents_done = pending.pop()
        if parents_done:
            order.append(stored[name])
        elif name in stored and name not in seen:
            seen.add(name)
            pending += [(name, True), *((parent, False) for parent in stored[name].parents[::direction])]
    return order


def by_date(commits: list[GitCommit]) -> list[GitCommit]:
    places = {commit.hash: place for place, commit in enumerate(commits)}
    children: defaultdict[str, list[int]] = defaultdict(list)
    waiting = [0] * len(commits)
    for place, commit in enumerate(commits):
        for parent in places.keys() & commit.parents:
            children[parent].append(place)
            waiting[place] += 1
    ready = sorted((commit.authored, place) for place, commit in enumerate(commits) if not waiting[place])
    order = []
    while ready:
        order.append(commit := commits[heapq.heappop(ready)[1]])
        for child in children[commit.hash]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, (commits[child].authored, child))
    return order


def orders(commits: list[GitCommit]) -> list[list[GitCommit]]:
    """The order given, then each other one in which a whole branch goes first."""
    stored = {commit.hash: commit for commit in commits}
    has_child = {parent for commit in commits for parent in commit.parents}
    tips = [name for name in stored if name not in has_child]
    found = [commits]
    for mirrored in (False, True):
        if (order := parents_first(tips, stored, mirrored=mirrored)) not in found:
            found.append(order)
    return found
