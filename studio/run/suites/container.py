"""Runs a suite in its `image`, with Podman or Docker: the sandbox wherever Linux's own is not to be had."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from studio.base import limits
from studio.base.text import decode
from studio.run.sandbox.backend import SCRATCH_PREFIX
from studio.run.sandbox.guest import project_folder
from studio.run.sandbox.runs import SandboxFault
from studio.run.suites.environment import IN_A_CONTAINER, Environment
from studio.run.suites.job import VARIABLES, SuiteEnding, SuiteJob
from studio.run.suites.meter import Meter
from studio.run.suites.plain import follow, scratch_project

_PROJECT = "/project"
_ANSWER_SECONDS = 60
_STARTED = "studio: the container has started"
_KILLED = 137
_WITH_PYTHON = f'PATH="{IN_A_CONTAINER}/python/bin:$PATH"; export PATH'
# Standard input ends when the grader does, however that happens, and every process ends with it.
_SCRIPT = f"""echo "{_STARTED}"; {_WITH_PYTHON}; exec 3<&0
(cat <&3 >/dev/null; kill -9 -1) &
sh -c "$1" </dev/null 3<&-"""


def _run_command(engine: str, *options: str) -> list[str]:
    """As the user who owns the mounted folders. Podman without root makes that user the container's root."""
    user: list[str] = []
    if sys.platform != "win32" and engine != "podman":
        user = [f"--user={os.getuid()}:{os.getgid()}"]
    common = ["--rm", "--security-opt=label=disable", "--env=HOME=/tmp", "--entrypoint=sh"]
    return [shutil.which(engine) or engine, "run", *common, *user, *options]


def building_steps(environment: Environment) -> Iterator[tuple[str, list[str]]]:
    suite = environment.suite
    scripts = [f"python3 -m venv {IN_A_CONTAINER}/python"] * environment.has_python
    scripts += [shlex.join(["pip", "install", "--no-input", *suite.pip])] * bool(suite.pip)
    options = f"--volume={environment.folder}:{IN_A_CONTAINER}", f"--workdir={IN_A_CONTAINER}/project"
    for script in filter(None, [*scripts, suite.setup]):
        yield script, [*_run_command(environment.engine, *options), suite.image, "-c", f"{_WITH_PYTHON}; {script}"]


def fetch_image(engine: str, image: str) -> None:
    """So that no run has to wait for it. Raises SandboxFault if the engine does not work."""
    program = shutil.which(engine) or engine
    found = subprocess.run([program, "image", "inspect", image], capture_output=True, check=False)
    if found.returncode:
        print(f"Fetching the image {image} with {engine}. This happens once.", file=sys.stderr, flush=True)
        pulled = subprocess.run([program, "pull", image], stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if pulled.returncode:
            raise SandboxFault(decode(pulled.stderr).strip().rpartition("\n")[2])


class Container:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def _command(self, job: SuiteJob, name: str, project: Path) -> list[str]:
        environment = self._environment
        options = [
            *(f"--name={name}", "--interactive", "--pull=never", "--log-driver=none", "--network=none", "--read-only"),
            *("--cap-drop=ALL", "--security-opt=no-new-privileges", f"--pids-limit={limits.SUITE_PROCESSES}"),
            *(f"--memory={job.memory_bytes}", f"--memory-swap={job.memory_bytes}"),
            f"--tmpfs=/tmp:rw,exec,mode=1777,size={limits.SUITE_DISK_BYTES}",
            *(f"--volume={project}:{_PROJECT}", f"--workdir={_PROJECT}"),
            *[f"--volume={environment.folder}:{IN_A_CONTAINER}:ro"] * environment.folder.is_dir(),
            *["--http-proxy=false"] * (environment.engine == "podman"),
            *(f"--env={key}={value}" for key, value in (VARIABLES | dict(job.variables)).items()),
        ]
        # The links lead to paths that exist only inside, so they are made there.
        links = "".join(
            f"mkdir -p {shlex.quote(f'./{link}'.rpartition('/')[0])}; {shlex.join(['ln', '-s', '--', source, link])}\n"
            for link, source in environment.links.items()
        )
        project.with_name("links").write_text(links, "utf-8", newline="\n")
        options.append(f"--volume={project.with_name('links')}:/links:ro")
        script = f". /links; {_SCRIPT}"
        return [*_run_command(environment.engine, *options), environment.suite.image, "-c", script, "sh", job.command]

    def _stop(self, process: "subprocess.Popen[bytes]", name: str) -> None:
        assert process.stdin
        if process.poll() is None:
            engine = shutil.which(self._environment.engine) or self._environment.engine
            with suppress(subprocess.TimeoutExpired):
                subprocess.run([engine, "kill", name], capture_output=True, timeout=_ANSWER_SECONDS, check=False)
        process.stdin.close()

    def run(self, job: SuiteJob) -> SuiteEnding:
        name = SCRATCH_PREFIX + os.urandom(8).hex()
        with scratch_project(job, {}) as project:
            log = project.with_name("output")
            with log.open("wb") as output:
                command = self._command(job, name, project)
                process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.STDOUT)
            patience = time.monotonic() + _ANSWER_SECONDS  # Starting a container is not the code's time.
            while not log.stat().st_size and process.poll() is None and time.monotonic() < patience:
                time.sleep(0.02)
            meter = Meter(job, None, str(project))
            follow(process, meter, log, lambda: self._stop(process, name))
            with log.open("rb") as printed:
                if _STARTED not in (opening := decode(printed.read(4000))):
                    raise SandboxFault(opening.strip().rpartition("\n")[2] or "the container did not start")
            if process.returncode == _KILLED:
                meter.overrun = meter.overrun or "memory"
            ending = meter.ending(
                project_folder.read_reports(str(project), job.report, limits.SUITE_REPORT_BYTES), _PROJECT
            )
            return replace(ending, output=ending.output.replace(f"{_STARTED}\n".encode(), b""))

    def close(self) -> None:
        """Nothing outlives a job."""
