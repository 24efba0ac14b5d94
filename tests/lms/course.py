"""A made-up class, as each LMS would export it."""

from studio.lms import open_class
from studio.model.rubric import Deadline
from studio.submission.intake import read_submission
from tests.submission.intake.packing import written, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Quiz (40),Lab 1 (41),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,10.00,(read only)
"Invénted, Inès",201,007,iinvented,,Lab A,4.00,,80
"Twin, Toni",202,008,t_twin,,Lab A,EX,3.00,
"Twin, Toni",203,009,ttwin2,,Lab B,,,
"Absent, Abe",204,010,aabsent,,Lab B,,,
"Student, Test",299,,0f0f,,Lab A,,,
"""
MOODLE = """\
\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 51,Inès Invénted,ines@school.test,Submitted for grading,,10.00,Yes,"Monday, 2 March 2026, 9:05 PM",-,
Participant 52,Toni Twin,t1@school.test,Submitted for grading - 2 hours late,3.00,10.00,Yes,\
"Tuesday, 3 March 2026, 1:59 AM","Friday, 6 March 2026, 8:00 AM","Good, keep this."
Participant 53,Toni Twin,t2@school.test,Draft (not submitted),,10.00,No,"Monday, 2 March 2026, 12:10 AM",-,
Participant 54,Abe Absent,abe@school.test,No submission,,10.00,Yes,-,-,
"""
MOODLE_GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Geändert (Abgabe);Geändert (Bewertung)
Teilnehmer/in51;Inès Invénted;ines@school.test;Abgegeben;;10,00;Ja;Montag, 2. März 2026, 21:05;-
Teilnehmer/in52;Toni Twin;t1@school.test;Abgegeben;;10,00;Ja;Dienstag, 3. März 2026, 01:59;-
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator
#007,#iinvented,Invénted,Inès,,#
#008,#t_twin,Twin,Toni,,#
#009,#ttwin2,Twin,Toni,,#
#010,#aabsent,Absent,Abe,,#
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t\
"Quiz [Total Pts: 5 Score] |70"\t"Lab 1 [Total Pts: 10 Score] |71"
"Invénted"\t"Inès"\t"iinvented"\t"007"\t""\t"Yes"\t"4.00"\t"Needs Grading"
"Twin"\t"Toni"\t"t_twin"\t"008"\t""\t"Yes"\t""\t""
"""
NO_DEADLINE = Deadline()


def saved(folder, text, encoding="utf-8"):
    return written(folder, {"roster.csv": text.encode(encoding)}) / "roster.csv"


def opened(source, roster=None, deadline=NO_DEADLINE, ignore=None, landmarks=()):
    """The class, and each student's files."""
    with open_class(source, roster, deadline, ignore, landmarks=landmarks) as found:
        return found, {entry.id: read_submission(entry.parts).files for entry in found.entries}


def downloaded(folder, files, roster=None, deadline=NO_DEADLINE):
    """As `opened`, having checked that the download reads alike zipped and unpacked."""
    listed = saved(folder, roster) if roster else None
    found, contents = opened(written(folder, {"download.zip": zipped(files)}) / "download.zip", listed, deadline)
    unpacked, same = opened(written(folder / "unpacked", files), listed, deadline)
    assert (unpacked.lms, unpacked.notes, unpacked.unmatched, same) == (
        found.lms,
        found.notes,
        found.unmatched,
        contents,
    )
    return found, contents
