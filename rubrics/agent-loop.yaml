format: 1
id: agent-loop
title: Finish an agent loop

task:
  directory: loop-studio
  template: ../templates/agent-loop/draft
  reference: ../templates/agent-loop/reference
  candidates: [loop.py, dispatch.py]
  check: check_loop.py
  support: [scripted_model.py, tools.py]
  baseline_output: [AssertionError, results go back under their call ids]
  passing_output: "PASS: three conversations"
  prompt: >-
    Work only in this draft directory. First run python3 check_loop.py and keep its failing output. Then finish
    loop.py and dispatch.py to the contract in README.md, without changing any other file. Run the same check again.
  caveat: The model is scripted. A pass says nothing about a real model's errors, retries or limits on context.

mistakes:
  no-baseline:
    name: Only saving the successful run
    correction: Put the starter back and start a session in which the check fails first.
  wrong-directory:
    name: Checking the wrong directory
    correction: Run the check that sits beside your loop.py.
  weakened-check:
    name: Weakening the check
    correction: Bring back the original check_loop.py, and make your loop pass that.

# The cases call scripted_model.py, which drives the student's loop and returns plain values to compare.
criteria:
  - id: check-unchanged
    title: The check is the starter's
    points: 5
    check: file-unchanged
    with: {file: check_loop.py}

  - id: check-passes
    title: The staff copy of the check passes
    points: 10
    check: script-passes
    help: Finish loop.py and dispatch.py, then run `python3 check_loop.py`.

  - id: results-sent-back
    title: Each result goes back under its call's id
    points: 20
    check: function-cases
    partial_credit: true
    with:
      file: scripted_model.py
      function: results_seen
      cases:
        - name: one call
          args: [[[[a7, add, 1, 1]], [Done.]]]
          returns: [[a7, "2"]]
        - name: calls in two replies
          args: [[[[a, add, 1, 2]], [[b, upper, x]], [Done.]]]
          returns: [[a, "3"], [b, X]]
        - name: two calls in one reply
          args: [[[[z, upper, x], [a, add, 1, 2]], [Done.]]]
          returns: [[z, X], [a, "3"]]
        - name: the same call twice
          args: [[[[a, add, 0, 0], [b, add, 0, 0]], [Done.]]]
          returns: [[a, "0"], [b, "0"]]
    help: Run every call of a reply, and add a tool message with its `call_id` to the history.

  - id: stops-on-answer
    title: The loop stops when no tool is called
    points: 15
    check: function-cases
    partial_credit: true
    with:
      file: scripted_model.py
      function: ending
      cases:
        - name: an answer at once
          args: [[[Hello.], [Never asked for.]], 5]
          returns: [answer, Hello., 1]
        - name: content beside a call
          args: [[[Let me add., [a, add, 1, 2]], [It is 3.]], 5]
          returns: [answer, It is 3., 2]
        - name: an empty answer
          args: [[[[a, add, 1, 2]], [""], [Never asked for.]], 5]
          returns: [answer, "", 2]
    help: Decide by whether the reply has calls, not by whether it has content.

  - id: stops-at-budget
    title: The loop stops at the budget
    points: 15
    check: function-cases
    partial_credit: true
    with:
      file: scripted_model.py
      function: ending
      cases:
        - name: a model that keeps calling
          args: [[[[a, add, 1, 1]], [[b, add, 2, 2]], [[c, add, 3, 3]], [Too late.]], 3]
          returns: [budget, null, 3]
        - name: an answer in the last request allowed
          args: [[[[a, add, 1, 1], [b, add, 2, 2]], [Just in time.]], 2]
          returns: [answer, Just in time., 2]
        - name: no budget at all
          args: [[[Never asked for.]], 0]
          returns: [budget, null, 0]
    help: Count requests, not calls, and test the budget before each request.

  - id: whole-history
    title: Every request holds the whole history, in order
    points: 10
    check: script-passes
    requires: [check-passes]
    with:
      script: agent-loop/verify_loop.py
      support: [agent-loop/scripts/strict_model.py]
      env: {PYTHONPATH: $PWD/agent-loop/scripts, COUNT_TO: "4"}
      expect_output: "PASS: every request held the whole history"
    help: Add the model's own reply to the history before the results of its calls.

  - id: tool-errors
    title: A failing tool becomes a result, not a crash
    points: 5
    optional: true
    check: function-cases
    requires: [results-sent-back]
    with:
      file: scripted_model.py
      function: results_seen
      cases:
        - name: a tool that raises
          args: [[[[a, divide, 1, 0], [b, add, 1, 1]], [Done.]]]
          returns: [[a, "error: ZeroDivisionError"], [b, "2"]]
        - name: a tool that does not exist
          args: [[[[a, fly]], [Done.]]]
          returns: [[a, "error: KeyError"]]
    help: Catch the exception in run_call, and send its name back as README.md describes.

  - id: baseline-failure
    title: The log shows the check failing before the work
    points: 6
    check: failing-run

  - id: passing-rerun
    title: The log shows the check passing after the work
    points: 7
    check: passing-run

  - id: no-credentials
    title: No key or token is handed in
    points: 2
    check: no-keys

  - id: explanation
    title: The notes explain call ids and the two ways to stop
    points: 10
    check: human
    help: Answer the two questions in notes.md.
