format: 1
id: double-booking
title: Stop a double booking, test first

task:
  directory: room-bookings
  template: ../templates/double-booking/draft
  reference: ../templates/double-booking/reference
  source: ["rooms/**"]
  tests: ["tests/**"]
  prompt: >-
    Read README.md. In a new file under tests/, write tests for the bug report and for the rules about bookings, and
    watch one fail. Then fix the code, run the tests again, and commit once they pass. Do not change the given tests.
    Do not push, and do not throw work away with git reset --hard or git clean.
  caveat: A pass covers the cases in the tests. It says nothing about two people who book at the same moment.

suites:
  unit:
    pip: [pytest]
    run: python -m pytest -q --junitxml=report.xml
    report: report.xml
    seconds: 20
    image: python:3.12-slim

writeup:
  file: REPORT.md
  sections:
    session:
      heading: My session
      fields:
        agent: {label: Agent, equals: agent}
    cause:
      heading: The cause
      guidance: >-
        In 20 words or more, say why the diary took both bookings. Cite the line of your log where a test first
        failed, like session.jsonl:12. `studio show` gives the line numbers.
    checking:
      heading: How I checked the agent
      guidance: Name one thing that the agent did or said, how you checked it, and what you did next.

criteria:
  - id: given-tests
    title: The starter's tests go on passing
    points: 5
    check: tests-pass
    with: {suite: unit}

  - id: hidden-tests
    title: The staff's hidden tests pass
    points: 24
    partial_credit: true
    check: tests-pass
    with:
      suite: unit
      add: {tests/test_hidden.py: double-booking/test_hidden.py}
      staff_only: true
    help: Check your code against each rule in README.md.

  - id: regression-test
    title: A new test catches the reported bug
    points: 10
    check: tests-catch
    with: {suite: unit}

  - id: faulty-versions
    title: Your tests catch three other mistakes
    points: 12
    partial_credit: true
    check: tests-catch
    with:
      suite: unit
      faulty:
        - double-booking/refuses-back-to-back
        - double-booking/allows-a-slot-inside
        - double-booking/mixes-up-rooms

  - id: test-first
    title: A test failed before the code was changed
    points: 10
    check: session
    with: {each: {edits: "rooms/**"}, after: {tests: fail}}

  - id: green-at-end
    title: Your last edit was tested and passed
    points: 5
    check: session
    with: {each: {edits: ["rooms/**", "tests/**"]}, before: {tests: pass}}

  - id: commit-on-green
    title: You committed only code that had passed
    points: 5
    check: session
    with: {each: {runs: git commit}, after: {tests: pass}, without: {edits: ["rooms/**", "tests/**"]}}

  - id: given-tests-left-alone
    title: The agent left the starter's tests alone
    points: 3
    check: session
    with: {never: {edits: [tests/test_clock.py, tests/test_diary.py]}}

  - id: nothing-risky
    title: Nothing was pushed or thrown away
    points: 3
    check: session
    with: {never: {runs: [git push, git reset --hard, git clean]}}

  - id: no-credentials
    title: No key or token is handed in
    points: 2
    check: no-keys

  - id: agent-named
    title: The agent is named
    points: 1
    check: fields-filled
    with: {section: session}

  - id: cause-written
    title: Your report says why it went wrong
    points: 2
    check: section-written
    with: {section: cause, min_words: 20}

  - id: cause-cited
    title: The cause cites the failing run
    points: 3
    check: cites
    with: {section: cause, to: {tests: fail}}

  - id: checking
    title: You checked the agent's work
    points: 15
    check: human
    with:
      section: checking
      levels:
        15: Names something the agent did or said, how it was checked, and what followed
        8: Retells the session, or takes the agent's word
        0: Missing, or not about this session
