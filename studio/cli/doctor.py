from studio.cli.console import say
from studio.cli.options import RubricName


def command(rubric: RubricName = None) -> None:
    """Check Python, git, the sandbox and the agent logs here.

    Whatever is missing comes with a remedy. With a rubric, its test suites are checked too.

    \b
    Examples:
      studio doctor
      studio doctor --rubric lab2/rubric.yaml
      STUDIO_SANDBOX=wasi studio doctor
    """
    from studio.doctor import examine
    from studio.rubric import load_rubric

    for item in examine(load_rubric(rubric) if rubric else None):
        say(f"{item.name}: {item.value}", "doubt" if item.problem else "good")
        for note in item.notes:
            say(f"  {note}")
