# The gate. Its seeds are fixed, so it fails only when the change does.
name: ci

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  claims:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go install ./cmd/ringcheck
      - run: ringcheck check --out found --html found/report.html
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: found

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the API is compared with the released commit's
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: .ci/run
        env:
          CHROMIUM: google-chrome # the runner has it, and Ubuntu's chromium is a snap
          FIREFOX: firefox # likewise
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: counterexamples
          path: |
            **/testdata/ringcheck
            **/testdata/fuzz
          if-no-files-found: ignore
