# Grade with this file, and keep it from students. They see only how many of its tests and versions they missed.
format: 1
id: "{{name}}"
extends: rubric.yaml

criteria:
  - id: hidden-tests
    title: The staff's hidden tests pass
    points: 30
    partial_credit: true          # a share of the points for each test that passes
    check: tests-pass
    with: {suite: unit, add: {tests/test_hidden.py: staff/test_hidden.py}}

  - id: faulty-versions
    title: Your tests catch other mistakes
    points: 10
    partial_credit: true
    check: tests-catch            # each folder is laid over the reference, and makes it wrong
    with: {suite: unit, faulty: [staff/spaces-only, staff/two-words-only]}
