name: Test

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.15"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install tox
      - run: tox
      - name: Gradescope's autograder, which runs as root
        run: |
          python -m pip install . pytest
          sudo "$(command -v python)" -m pytest tests/kit/test_gradescope.py

  # These systems cannot confine student code, so they run what does not need that.
  elsewhere:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
        python: ["3.10", "3.15"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . hypothesis numpy pytest pytest-xdist
      - run: grader verify
      - run: grader demo perfect-maze --no-sandbox
      - name: The kit, on a Python with nothing installed
        run: |
          grader kit labyrinth --out "$RUNNER_TEMP/kit"
          python -S "$RUNNER_TEMP/kit/check.pyz" submissions/labyrinth/correct --out "$RUNNER_TEMP/report"
      - run: python -m pytest tests/assignment tests/judge tests/kit
