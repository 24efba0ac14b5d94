import pytest

from studio.base import limits
from studio.base.errors import StudioError
from studio.run.sandbox import UNCONFINED, choose_sandbox, open_sandbox
from studio.run.sandbox.choice import CONFINED, VARIABLE


@pytest.fixture(scope="session", params=[UNCONFINED, *CONFINED])
def sandbox(request):
    """Each back end that this machine can have."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, request.param)
        try:
            name = choose_sandbox(unconfined=request.param == UNCONFINED)
        except StudioError as error:
            # Only a lack of the machine's is a reason to skip. A sandbox that leaks or breaks must fail.
            if "code in it could" in str(error) or "ordinary code" in str(error):
                raise
            pytest.skip(str(error).split("\n")[1].strip())
    with open_sandbox(name) as opened:
        yield opened


@pytest.fixture
def confined(sandbox):
    if sandbox.name == UNCONFINED:
        pytest.skip("this back end does not confine")
    return sandbox


@pytest.fixture
def short_limits(monkeypatch):
    monkeypatch.setattr(limits, "CODE_CPU_SECONDS", 0.3)
    monkeypatch.setattr(limits, "CODE_WAIT_SECONDS", 0.5)
