# Publishes the site of your decisions on GitHub Pages.
#
# WARNING: A PAGES SITE MAY BE PUBLIC EVEN IF THE REPOSITORY IS PRIVATE. Anyone could
# then read every proposal and decision, and their images. Only GitHub Enterprise can
# restrict a site's readers; check Settings > Pages before the first run.
#
# Copy this to .github/workflows/, and choose "GitHub Actions" as the source in
# Settings > Pages. It replaces any site that the repository has there. Set repository
# and ref to where you keep rfcgate's source, and token if that is private.
name: rfcgate site
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: pages
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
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
      - run: '"$RUNNER_TEMP/rfcgate" site -C project --out "$GITHUB_WORKSPACE/site" --repo-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"'
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
