"""What `setup.sh` ends with: builds the suites' environments into the image, and tries them on the reference."""

import sys

from studio.authoring.proofs import proof_warnings
from studio.base.errors import StudioError
from studio.rubric import load_rubric
from studio.run.sandbox import UNCONFINED, open_sandbox


def main(rubric_folder: str) -> str | None:
    """What went wrong, which fails the image's build. Only the staff's own code runs, so it needs no sandbox."""
    try:
        with open_sandbox(UNCONFINED) as sandbox:
            for warning in proof_warnings(load_rubric(rubric_folder), sandbox):
                print(warning)
    except StudioError as error:
        return f"studio: {error}\nTo install a program in the image, make the bundle again with `--apt PACKAGE`."
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
