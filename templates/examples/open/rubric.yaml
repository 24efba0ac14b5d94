# An open brief: students build what they like, and hand in a git repository with an account of its commits.
# Students get this file. Run `studio rubric check` after each change. docs/rubric.md lists every key and check.
format: 1
id: "{{name}}"
title: "{{name}}: build a small tool and account for it"

task:
  directory: "{{name}}-draft"     # the folder that `studio init` makes
  prompt: >-
    With an agent, build a small tool that you would use. Keep the agent's standing instructions in AGENTS.md or
    CLAUDE.md, the code in src/ and its tests in tests/. Commit in small steps. In PROCESS.md, cite the commits where
    you made a decision.

writeup:                          # `studio init` makes the blank form from this
  file: PROCESS.md
  sections:
    built:
      heading: What I built
      guidance: In 15 words or more, say what it does and for whom.
    decisions:
      heading: Decisions
      guidance: Explain two decisions that were yours. Cite each one's commit by its hash, from `git log --oneline`.

criteria:
  - id: instructions
    title: You wrote a file of instructions for the agent
    points: 5
    check: file-present
    with: {file: [AGENTS.md, CLAUDE.md]}

  # The commits. docs/rules.md has more rules to copy.
  - id: small-steps
    title: There are at least four commits
    points: 10
    check: history
    with: {count: {event: commit}, at_least: 4}

  - id: tests-before-code
    title: Tests were committed first
    points: 10
    check: history
    with: {in_order: [{edits: "tests/**"}, {edits: "src/**"}]}

  - id: no-credentials
    title: No key or token is handed in
    points: 5
    check: no-keys                # it looks in old commits too

  # The write-up. A program checks its facts, and a person its meaning, in `studio review`.
  - id: built
    title: The account describes the project
    points: 5
    check: section-written
    with: {section: built, min_words: 15}

  - id: commits-cited
    title: Two commits are cited, and each citation exists
    points: 15
    check: cites
    with: {section: decisions, to: commit, at_least: 2}

  - id: judgement
    title: The decisions show judgement
    points: 50
    check: human
    with:
      section: decisions
      levels:
        50: Each decision has a reason, and its commit bears it out
        25: Says what changed, but not why
        0: Missing, or the commits show something else
