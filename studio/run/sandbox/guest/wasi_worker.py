"""Hosts CPython under WASI, a fresh instance for each job. The grader can kill it, which it cannot do to a thread."""

import os
import queue
import threading

import eryx

from . import process, runner

# Run inside the instance, after runner.py. Its descriptor 1 is this process's, so output is never buffered here.
# The instance has an event loop running already, and no sockets for another, so asyncio gets one that only sleeps.
# Its files are in memory, where only it can count them.
_START = """
import asyncio, time

class Loop(asyncio.BaseEventLoop):
    _selector = types.SimpleNamespace(select=lambda timeout: time.sleep(3600 if timeout is None else timeout))
    _process_events = _write_to_self = lambda *_: None

asyncio._set_running_loop(None)
asyncio.new_event_loop = asyncio.events.new_event_loop = Loop
os.chdir("/data")
os.environ.clear()
os.environ["TMPDIR"] = "/data"
prepare()
stream = open(1, "wb", closefd=False)
run({job!a}, lambda line: (stream.write(line.encode()), stream.flush()))
if sum(len(folders) + len(files) for _, folders, files in os.walk("/data")) > {files}:
    os.write(1, ({job[mark]!a} + "overfull").encode())
"""


def _instance(memory: int, disk: int) -> eryx.Sandbox:
    limits = eryx.ResourceLimits(max_memory_bytes=memory, max_vfs_bytes=disk)
    limits.execution_timeout_ms = None  # it goes by the wall clock
    return eryx.Sandbox(resource_limits=limits)


def main(end_mark: str, memory: str, disk: str, files: str) -> None:
    """Writes `end_mark` and a status digit when it is ready, and again after each job."""
    lifeline, folder = process.take_input(), os.getcwd()
    jobs: queue.Queue[runner.Job] = queue.Queue()

    def listen() -> None:
        while job := process.read_job(lifeline):
            jobs.put(job)
        process.leave(folder)

    with open(runner.__file__, encoding="utf-8") as file:
        source = file.read()
    status = 0
    try:
        _instance(int(memory), int(disk)).execute("")  # unpacks the runtime, which is no job's time
        threading.Thread(target=listen, daemon=True).start()
        while True:
            os.write(1, f"{end_mark}{status}".encode("ascii"))
            job = jobs.get()
            instance = _instance(int(memory), int(disk))
            process.limit_time(job["seconds"])
            try:
                instance.execute(source + _START.format(job=job, files=files))
                status = 0
            except eryx.EryxError:
                status = 1
            process.limit_time(0)
    except BrokenPipeError:
        process.leave(folder)
