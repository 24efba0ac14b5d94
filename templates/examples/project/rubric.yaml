# Students get this file and template/. Hidden tests go in private.yaml.
# Run `studio rubric check` after each change. docs/rubric.md lists every key and check.
format: 1
id: "{{name}}"
title: "{{name}}: repair a function, test first"

task:
  directory: "{{name}}-draft"     # the folder that `studio init` makes
  template: template              # what it puts there
  reference: reference            # your solution and your own tests, laid over the template
  source: ["src/**"]              # the student's code
  tests: ["tests/**"]             # the student's tests
  prompt: >-
    initials() crashes on a name with two spaces in a row. Add tests in a new file and watch one fail. Then make the
    function do all that its docstring says, and run the tests again. Leave the given tests alone.
  caveat: The staff also run hidden tests on your code, and try your tests on faulty code.

suites:
  unit:                           # any runner that writes JUnit XML will do
    pip: [pytest]
    run: python -m pytest -q --junitxml=report.xml
    report: report.xml
    seconds: 20
    image: python:3.12-slim       # for grading on macOS or Windows, with Docker or Podman

writeup:                          # `studio init` makes the blank form from this
  file: REPORT.md
  sections:
    cause:
      heading: The cause
      guidance: Say what was wrong. Cite the line of your log where a test failed, like session.jsonl:12.

criteria:
  # The code. Your tests and settings are the ones that run on it, never the student's.
  - id: given-tests
    title: The starter's tests go on passing
    points: 10
    check: tests-pass
    with: {suite: unit}

  - id: regression-test
    title: Your own test fails on the starter
    points: 20
    check: tests-catch
    with: {suite: unit}

  # How the student worked, from the agent's log. docs/rules.md has more rules to copy.
  - id: test-first
    title: A test failed before the code was changed
    points: 10
    check: session
    with: {each: {edits: "src/**"}, after: {tests: fail}}

  - id: green-at-end
    title: Your last edit was tested and passed
    points: 5
    check: session
    with: {each: {edits: ["src/**", "tests/**"]}, before: {tests: pass}}

  # The write-up. A program checks its facts, and a person its meaning, in `studio review`.
  - id: cause-cited
    title: The write-up cites the failing run
    points: 5
    check: cites
    with: {section: cause, to: {tests: fail}}

  - id: cause-explained
    title: The cause is explained
    points: 10
    check: human
    with:
      section: cause
      levels: {10: Says why it crashed and why the repair works, 5: Only says what changed, 0: Missing or wrong}
