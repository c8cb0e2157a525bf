# Copy this to .github/workflows/ in a repository that has a register. Set
# repository and ref to where you keep rfcgate's source, and token if that is private.
name: rfcgate lint
on:
  pull_request:
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
          fetch-depth: 0 # for --base
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: YOUR_ORG/rfcgate
          ref: main
          path: rfcgate
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: rfcgate/go.mod
          cache-dependency-path: rfcgate/go.sum
      - run: go build -C rfcgate -o "$RUNNER_TEMP/rfcgate" ./cmd/rfcgate
      # Beside the bot, leave out --base: its check lets an approver confirm a reworded decision.
      - run: '"$RUNNER_TEMP/rfcgate" lint --base "origin/$GITHUB_BASE_REF" --format github'
        working-directory: project
