import errno
import os

import pytest

from studio.base.errors import StudioError
from studio.run.sandbox import UNCONFINED, Sandbox, SandboxFault, choice, choose_sandbox, open_sandbox
from studio.run.sandbox.backend import NoBackend
from studio.run.sandbox.probe import prove


def test_the_probe_finds_out_a_sandbox_that_does_not_confine():
    with open_sandbox(UNCONFINED) as sandbox, pytest.raises(SandboxFault) as fault:
        prove(sandbox)
    for way in ("read a file outside", "write a file outside", "open a connection"):
        assert way in str(fault.value)


def test_with_no_sandbox_each_cause_and_the_remedy_are_given(monkeypatch):
    monkeypatch.delenv(choice.VARIABLE, raising=False)
    monkeypatch.setattr(choice, "_unmet_need", lambda name: f"no {name} here")
    with pytest.raises(StudioError, match=r"(?s)no landlock here.*no wasi here.*--unconfined"):
        choose_sandbox()
    assert choose_sandbox(unconfined=True) == UNCONFINED


def leaking(monkeypatch, *names):
    def proved(name, suites):
        if name in names:
            raise SandboxFault("it leaks")
        return Sandbox(name, NoBackend(), suites)

    monkeypatch.setattr(choice, "_proved", proved)


def test_a_back_end_that_fails_its_probe_is_passed_over(monkeypatch):
    monkeypatch.delenv(choice.VARIABLE, raising=False)
    leaking(monkeypatch, "landlock", "chroot")
    assert choose_sandbox() == "wasi"


def test_the_variable_allows_no_fallback(monkeypatch):
    monkeypatch.setenv(choice.VARIABLE, "wasi")
    leaking(monkeypatch, "wasi")
    with pytest.raises(StudioError, match="wasi: it leaks"):
        choose_sandbox()


@pytest.mark.parametrize("value", ["docker", UNCONFINED])
def test_the_variable_names_only_confining_back_ends(monkeypatch, value):
    monkeypatch.setenv(choice.VARIABLE, value)
    with pytest.raises(StudioError, match="landlock, chroot, wasi"):
        choose_sandbox()


def test_a_full_disk_is_not_blamed_on_the_system(monkeypatch):
    def full(name, suites):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("studio.run.sandbox.choice._proved", full)
    with pytest.raises(StudioError, match=r"set TMPDIR to another\.$"):
        choose_sandbox()
