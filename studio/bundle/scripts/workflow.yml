# Written by `studio bundle github`. It shows a student what `studio verify` shows. It is not the grade.
name: studio verify

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: studio-verify-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: @depth@
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install studio
        run: pip install --quiet ./@wheel@
      - name: Verify the draft
        env:
          RUBRIC: @rubric@
        run: studio verify --rubric "$RUBRIC"
