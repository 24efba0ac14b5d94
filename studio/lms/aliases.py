"""The keys of `Entry.aliases`."""

from collections.abc import Mapping

# Identifiers that mean the same person in any system.
SID, USERNAME, EMAIL = "sid", "username", "email"
IDENTIFIERS = (SID, USERNAME, EMAIL)

LABEL = "label"
"""The name as the download spells it."""
ATTACHMENT = "attachment:"
"""Before a file's name. The value is `<attachment id>_<name in Canvas>`, which a feedback file has to repeat."""
LMS_EXTENSION = "lms_extension"
"""Present when the LMS says that it granted an extension."""
LMS_DUE = "lms_due"
"""This student's own due time in the LMS, with any extension, in ISO 8601."""


def identifiers(aliases: Mapping[str, str]) -> set[str]:
    return {aliases[kind].casefold() for kind in IDENTIFIERS if aliases.get(kind)}
