"""The limits on input and on running code. docs/limits.md lists them, and docs/repositories.md those of git."""

MB = 1024 * 1024

LOG_BYTES = 100 * MB  # after decompression
LOG_LINE_BYTES = 32 * MB
LOG_LINES = 2_000_000
LOG_ENTRIES = 500_000
JSON_DEPTH = 200

FILE_BYTES = 100 * MB
SUBMISSION_BYTES = 500 * MB  # after unpacking
SUBMISSION_FILES = 5_000  # after skipping environments, caches and git's data
HISTORY_BYTES = 1024 * MB  # git's data, as git stores it
HISTORY_FILES = 100_000
REPOSITORIES = 20  # bare ones in one folder or archive
ARCHIVE_BYTES = 1024 * MB  # one inside another; on disk, an archive may be of any size
ARCHIVE_ENTRIES = 200_000
ARCHIVE_DEPTH = 3
CLASS_TAR_BYTES = 4096 * MB  # a whole class in one compressed tar, after unpacking

HISTORY_UNPACKED_BYTES = 1024 * MB  # every version of every file
HISTORY_COMMITS = 20_000
HISTORY_OBJECTS = 500_000
HISTORY_CHANGES = 1_000_000  # files and folders changed, over all commits
HISTORY_REPOSITORIES = 50
FETCH_SECONDS = 600  # for one git command of `grade --repos`
PICTURES = 20  # of one write-up, kept for the marker
PICTURE_PIXELS = 50_000_000

SOURCE_BYTES = 1 * MB
PARSED_SOURCE_BYTES = 100_000  # longer code is run, but not compared by its syntax tree
SEARCHED_FILES = 20_000  # the final files in which `studio anatomy` looks for a definition
SHELL_COMMAND_BYTES = 200_000
DOCUMENT_BYTES = 20 * MB
DOCUMENT_CHARACTERS = 500_000
DOCUMENT_PAGES = 60
DOCUMENT_MARKUP_BYTES = 4 * MB  # the XML in a .docx, or the drawing commands in a PDF
DOCUMENT_FILES = 50  # the likeliest files of a submission that are tried as its write-up
DOCUMENT_BLOCKS = 20_000
DOCUMENT_ROWS = 2_000
ROW_CHARACTERS = 20_000
ALL_DOCUMENTS_CHARACTERS = 2_000_000  # once this much of a submission is read, no further document is
RUBRIC_BYTES = 1 * MB
ROSTER_BYTES = 20 * MB
COMMENT_CHARACTERS = 10_000
MARKER_CHARACTERS = 80

SUBMISSION_SECONDS = 600  # before the worker that grades it is taken to have hung

CODE_CPU_SECONDS = 2
CODE_MEMORY_BYTES = 512 * MB
CODE_OUTPUT_BYTES = 1 * MB
CODE_WAIT_SECONDS = 5  # asleep or blocked; time spent queueing for a busy CPU does not count
CODE_CASES_SECONDS = 20  # for all the restarts that one list of cases needs
CODE_DISK_BYTES = 32 * MB
CODE_FILES = 1_000
CODE_THREADS = 64

SUITE_OUTPUT_BYTES = 8 * MB
SUITE_REPORT_BYTES = 16 * MB
SUITE_DISK_BYTES = 256 * MB
SUITE_FILES = 20_000
SUITE_PROCESSES = 512  # threads count too
SUITE_RETRY_SECONDS = 120  # for running tests one at a time, after a run was cut short
SUITE_SETUP_SECONDS = 1800
