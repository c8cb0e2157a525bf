version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    revive:
      rules:
        - name: package-comments
        - name: exported
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    nolintlint:
      require-explanation: true
      require-specific: true
    # The arrows of docs/architecture.md.
    depguard:
      rules:
        register:
          files: ["**/register/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/rfcgate/rfcgate/register, github.com/rfcgate/rfcgate/internal/pattern, github.com/yuin/goldmark, go.yaml.in/yaml/v3, golang.org/x/text, github.com/aymanbagabas/go-udiff, github.com/blevesearch/snowballstem]
          deny:
            - {pkg: os, desc: register does no I/O}
            - {pkg: net/http, desc: register does no I/O}
        gate:
          files: ["**/internal/gate/**", "**/internal/review/**", "**/internal/message/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/rfcgate/rfcgate/register
            - github.com/rfcgate/rfcgate/internal/review
            - github.com/rfcgate/rfcgate/internal/query
            - github.com/rfcgate/rfcgate/internal/scope
            - github.com/rfcgate/rfcgate/internal/patch
            - github.com/rfcgate/rfcgate/internal/message
            - github.com/rfcgate/rfcgate/internal/fingerprint
            - github.com/rfcgate/rfcgate/internal/pattern
          deny:
            - {pkg: os, desc: gate is pure}
            - {pkg: net/http, desc: gate is pure}
            - {pkg: database/sql, desc: gate is pure}
        reconcile:
          files: ["**/internal/reconcile/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/rfcgate/rfcgate/register
            - github.com/rfcgate/rfcgate/internal/gate
            - github.com/rfcgate/rfcgate/internal/message
            - github.com/rfcgate/rfcgate/internal/fingerprint
            - github.com/rfcgate/rfcgate/internal/pattern
            - golang.org/x/sync
            - golang.org/x/time
          deny:
            - {pkg: net/http, desc: reconcile knows no service}
            - {pkg: database/sql, desc: reconcile knows no SQL}
        handlers:
          files: ["**/handlers/**", "!$test"]
          deny:
            - {pkg: github.com/rfcgate/rfcgate/ghsync, desc: adapters never import one another}
            - {pkg: github.com/rfcgate/rfcgate/internal/store, desc: adapters never import one another}
        ghsync:
          files: ["**/ghsync/**", "!$test"]
          deny:
            - {pkg: github.com/rfcgate/rfcgate/handlers, desc: adapters never import one another}
            - {pkg: github.com/rfcgate/rfcgate/internal/store, desc: adapters never import one another}
        store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/rfcgate/rfcgate/handlers, desc: adapters never import one another}
            - {pkg: github.com/rfcgate/rfcgate/ghsync, desc: adapters never import one another}
        sandbox:
          files: ["**/internal/sandbox/**"]
          list-mode: lax
          allow: [github.com/rfcgate/rfcgate/internal/sandbox]
          deny:
            - {pkg: github.com/rfcgate/rfcgate, desc: the stand-ins must not share the product's mistakes}
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-serial-runners: true
