import os
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from studio.base import limits
from studio.grading.pool import Lost, Pool, shared_map

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these tasks reach only forked workers")


def run(work, tasks, size=2, largest_share=1):
    return dict(Pool(lambda: nullcontext(lambda share: list(map(work, share))), size).run(tasks, largest_share))


def details(lost):
    return Path(lost.details.partition("The details are in ")[2].rstrip(".")).expanduser().read_text("utf-8")


def hang(_):
    time.sleep(3600)


@pytest.mark.parametrize("largest_share", [1, 8])
def test_a_task_that_kills_its_worker_loses_only_itself(largest_share):
    results = run(lambda number: os._exit(9) if number == 3 else number * 2, range(40), largest_share=largest_share)
    assert results == {number: number * 2 for number in range(40)} | {3: Lost("the worker process died")}


def test_a_worker_that_dies_once_loses_nothing(tmp_path):
    def work(number):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(9)
        return number

    assert run(work, range(4), size=1) == {number: number for number in range(4)}


def test_tasks_and_results_may_be_larger_than_a_pipe():
    tasks = [bytes([number]) * limits.MB for number in range(8)]
    assert run(bytes, tasks, size=1, largest_share=2) == dict(enumerate(tasks))


def test_tasks_that_are_too_slow_only_together_lose_nothing():
    pool = Pool(lambda: nullcontext(lambda share: hang(share) if len(share) > 1 else share), 1, seconds=0.5)
    assert dict(pool.run(range(4), largest_share=2)) == {number: number for number in range(4)}


def test_a_task_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_SECONDS", 0)
    assert "in hang" in details(run(hang, [0])[0])


def test_an_error_outside_any_check_leaves_its_traceback():
    assert "ZeroDivisionError" in details(run(lambda number: 1 / number, [0])[0])


def test_a_system_error_ends_the_batch(tmp_path):
    with pytest.raises(FileNotFoundError):
        run(os.stat, [tmp_path / "absent"])


@pytest.mark.parametrize("count", [0, 7, 205])
def test_a_shared_map_keeps_the_order_and_makes_up_for_a_dead_worker(count):
    parent = os.getpid()

    def work(number):
        return os._exit(9) if number == 50 and os.getpid() != parent else (number, os.getpid())

    numbers, workers = zip(*shared_map(2, work, range(count)), (count, parent), strict=True)
    assert numbers == tuple(range(count + 1))
    assert (len(set(workers)) > 1) == (count > 100)


@pytest.mark.parametrize(("in_turns", "spare"), [(True, 0), (True, 1), (False, 0)])
def test_workers_keep_to_a_core_each_only_when_they_fill_the_machine(monkeypatch, in_turns, spare):
    asked = []
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {4, 5})
    monkeypatch.setattr(os, "sched_setaffinity", lambda _, cores: asked.extend(cores))
    pool = Pool(lambda: nullcontext(lambda _: [tuple(asked)]), 2 + spare, in_turns=in_turns)
    assert {cores for _, cores in pool.run(range(6))} == ({(4,), (5,)} if in_turns and not spare else {()})
