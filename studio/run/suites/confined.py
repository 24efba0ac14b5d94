"""Runs a suite on Linux, in a confined fork of `guest.suite_server`."""

import json
import marshal
import select
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from studio.base import limits
from studio.run.sandbox import linux
from studio.run.sandbox.backend import framed, guest_command
from studio.run.sandbox.runs import SandboxFault
from studio.run.suites import toolchain
from studio.run.suites.commands import pytest_arguments
from studio.run.suites.environment import Environment
from studio.run.suites.job import VARIABLES, SuiteEnding, SuiteJob
from studio.run.suites.meter import TICK, Meter

assert sys.platform == "linux"

_ANSWER_SECONDS = 120


def _hidden_paths(private: Sequence[Path], readable: Sequence[Path]) -> list[str]:
    """Private folders that lie within readable ones, by every name that they have there."""
    found = (
        path / folder.relative_to(path.resolve())
        for folder in (each.resolve() for each in private if each.is_dir())
        for path in readable
        if path.resolve() in folder.parents and not (path.is_symlink() and len(path.parts) == 2)
    )
    return [str(path) for path in toolchain.outermost(found)]


class Confined:
    def __init__(self, confinement: str, environment: Environment, private: Sequence[Path]) -> None:
        self._confinement, self._environment, self._private = confinement, environment, private
        self._variables = VARIABLES | {"PATH": toolchain.search_path(environment), "LANG": "C.UTF-8"}
        self._server: linux.Server | None = None

    def _start(self) -> linux.Server:
        environment, base = self._environment, linux.new_base()
        has_pytest = any(environment.folder.glob("python/lib*/python*/site-packages/_pytest"))
        warm = has_pytest and pytest_arguments(environment.suite.run) is not None
        python = str(environment.programs_folder / "python") if warm else sys.executable
        server = linux.Server(guest_command("suite_server", site_packages=warm, python=python), base)
        readable = toolchain.readable_paths(environment)
        setting = {
            "confinement": self._confinement,
            "base": str(base),
            "warm": warm,
            "readable": list(map(str, readable)),
            "hidden": _hidden_paths(self._private, readable),
            "disk_bytes": limits.SUITE_DISK_BYTES,
            "files": limits.SUITE_FILES,
            "report_bytes": limits.SUITE_REPORT_BYTES,
            # The meter names the limit that was passed. These only bound what can happen between its looks.
            "limits": {"NPROC": 2 * limits.SUITE_PROCESSES, "FSIZE": 2 * limits.SUITE_DISK_BYTES, "CORE": 0},
        }
        with suppress(OSError):  # A server that has ended says why when it is next asked.
            server.control.send(marshal.dumps(setting))
        return server

    def _request(self, job: SuiteJob) -> bytes:
        request = {
            "files": dict(job.files),
            "links": self._environment.links,
            "command": job.command,
            "pytest": pytest_arguments(job.command),
            "report": job.report,
            "variables": self._variables | dict(job.variables),
        }
        return framed(request)

    def _run(self, server: linux.Server, job: SuiteJob) -> SuiteEnding:
        with suppress(OSError):
            server.control.send(b".")
        pid, (descriptor, output) = server.receive(2)
        meter = Meter(job, pid, None if self._confinement == "namespaces" else str(server.base))
        with socket.socket(fileno=descriptor) as channel, open(output, "rb", buffering=0) as printed:  # noqa: PTH123
            channel.settimeout(_ANSWER_SECONDS)
            with suppress(ConnectionError):  # A keeper that could not confine itself says why.
                channel.sendall(self._request(job))
            while meter.within_limits():
                ready = select.select([output, descriptor], [], [], TICK)[0]
                if output in ready and (chunk := printed.read(1 << 16)):
                    meter.hear(chunk)
                elif ready:
                    break
            said = bytearray()
            with suppress(ConnectionError):
                channel.shutdown(socket.SHUT_WR)
                while chunk := channel.recv(1 << 16):
                    said += chunk
        try:
            answer = json.loads(said)
        except ValueError:
            raise SandboxFault(said.partition(b'{"')[0].decode("utf-8", "replace") or "it gave no answer") from None
        if answer["killed"] and not meter.overrun:
            raise SandboxFault("the tests were killed, perhaps because the machine is short of memory")
        reports = [each.encode("latin-1") for each in answer["reports"]]
        return meter.ending(reports, answer["folder"], answer["full"], answer["peak_memory"])

    def run(self, job: SuiteJob) -> SuiteEnding:
        try:
            self._server = self._server or self._start()
            return self._run(self._server, job)
        except BaseException as error:
            self.close()  # The next job gets a new server.
            if isinstance(error, OSError):
                raise SandboxFault(f"the sandbox's helper process failed: {error}") from error
            raise

    def close(self) -> None:
        if server := self._server:
            self._server = None
            server.stop()
