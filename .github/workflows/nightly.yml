# Looks for what the gate's fixed seeds miss.
name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      RINGCHECK_SEED: ${{ github.run_id }}
      RINGCHECK_CASES: 2000
      RINGCHECK_SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go install ./cmd/ringcheck
      # The merge gives the verdict, so only an error fails a shard.
      - run: ringcheck check --json > shard-${{ matrix.shard }}.json || test $? -eq 1 -o $? -eq 3
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go install ./cmd/ringcheck
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: ringcheck merge shards --out found --html found/report.html
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: found

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          cache: false # it would hold an older copy of the corpus
      - uses: actions/cache/restore@v5
        with:
          path: ~/.cache/go-build/fuzz
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-corpus-
      - run: make fuzz FUZZTIME=200000x
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: ~/.cache/go-build/fuzz
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: counterexamples
          path: |
            **/testdata/ringcheck
            **/testdata/fuzz

  long:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: make long
      - run: make bench-test

  dist:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: make dist
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: dist
