# Run `studio rubric check` on this file after each change. docs/rubric.md lists every key and check.
format: 1
id: "{{name}}"
title: "{{name}}: count the words in a text"

task:
  directory: "{{name}}-draft"     # the folder that `studio init` makes
  template: template              # what it puts there
  reference: reference            # your solution; students do not get it
  candidates: [word_count.py]     # the files that students change
  check: check.py                 # fails on the starter and passes afterwards
  support: []                     # other template files that the check imports or reads
  baseline_output: [AssertionError, two spaces]   # pieces of ONE line of the starter's failure
  passing_output: "PASS: three texts"
  prompt: >-
    Work only in this directory. word_count should count the words in a text, however much whitespace lies
    between them. First run python3 check.py and keep its failing output. Repair word_count.py without changing
    check.py, then run the check again.
  caveat: A pass covers the three texts in the check, and no others.

criteria:
  # The code. Your copy of the check is the one that runs, never the student's.
  - id: check-unchanged
    title: The check is the starter's
    points: 5
    check: file-unchanged
    with: {file: check.py}

  - id: check-passes
    title: The check passes
    points: 20
    check: script-passes

  - id: more-cases
    title: Further texts are counted rightly
    points: 30
    check: function-cases
    partial_credit: true          # a share of the points for each case that is right
    requires: [check-passes]      # and none unless this is met
    with:
      file: word_count.py
      function: word_count
      cases:
        - {args: ["  padded  "], returns: 1}
        - {args: ["tab\tbetween"], returns: 2}
        - {args: ["one\ntwo\nthree\n"], returns: 3}
    help: Any run of whitespace separates words.

  # The agent's log. Delete these two if the assignment involves no agent.
  - id: baseline-failure
    title: The log shows the check failing before the repair
    points: 15
    check: failing-run

  - id: passing-rerun
    title: The log shows the check passing after the repair
    points: 15
    check: passing-run

  - id: no-credentials
    title: No key or token is handed in
    points: 5
    check: no-keys

  # A person marks this one in `studio review`.
  - id: explanation
    title: The notes explain the bug and the repair
    points: 10
    check: human
    help: Answer the question in notes.md.
