"""What the browser tests share."""

from tests.gradebook.classes import rows

STUDENTS = [f"s{number:02d}" for number in range(12)]


def see(page, selector, text=""):
    page.locator(selector, has_text=text).first.wait_for()


def stop_the_clock(page):
    """A busy machine must not put pauses between the keys."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def type_and_save(page, keys):
    page.keyboard.type(keys)
    see(page, "#saving", "all saved")


def marked(out, student, name):
    """Its points and comment, or `None` without a mark that counts."""
    found = next(each for each in rows(out)[student]["criteria"] if each["id"] == name)
    return (found["score"], found["comment"]) if found["state"] == "marked" else None


def essays(out):
    """Each student's, up to the last student who has a mark."""
    found = [marked(out, student, "essay") for student in rows(out)]
    while found and found[-1] is None:
        found.pop()
    return found
