name: Benchmarks

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: benchmarks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod

      # HEAD is the pull request merged into its base, which is the first parent.
      - name: Measure the base and the merge, interleaved
        run: bench/revisions.sh -o "$RUNNER_TEMP/benchmarks" HEAD^1 HEAD

      - name: Summarise with benchstat
        if: ${{ !cancelled() }}
        run: |
          results="$RUNNER_TEMP/benchmarks"
          {
            cat "$results/compare.md"
            printf '<details><summary>benchstat</summary>\n\n~~~\n'
            go tool benchstat old="$results/old.txt" new="$results/new.txt"
            printf '~~~\n\n</details>\n'
          } >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: benchmarks
          path: ${{ runner.temp }}/benchmarks
