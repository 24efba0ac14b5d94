"""No confinement, only limits: for one's own code, on any operating system."""

from studio.base import limits
from studio.run.sandbox.backend import RESOURCE_LIMITS, RawRun, guest_command
from studio.run.sandbox.guest.runner import Job
from studio.run.sandbox.guest.scratch import overfull
from studio.run.sandbox.helper import Helper
from studio.run.sandbox.watch import ran_out_of_time, watch


class Unconfined:
    def execute(self, job: Job) -> RawRun:
        helper = Helper(guest_command("unconfined"))
        try:
            helper.send(job | {"limits": RESOURCE_LIMITS})
            stream, limit = watch(helper.read, helper.pid, helper.folder, job["seconds"])
            limit = limit or ("disk" if overfull(helper.folder, limits.CODE_DISK_BYTES, limits.CODE_FILES) else None)
        finally:
            status = helper.stop()
        return RawRun(stream, status, limit or ("time" if ran_out_of_time(status) else None))

    def close(self) -> None:
        """Nothing outlives a job."""
