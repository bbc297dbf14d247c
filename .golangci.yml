version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        runtime:
          files: ["**/inventory/**", "!$test", "!**/internal/testcatalog/**"]
          deny:
            - { pkg: reflect, desc: the runtime reads static tables }
            - { pkg: unsafe, desc: the runtime is plain Go }
            - { pkg: github.com/invgen/invgen/gen, desc: data flows one way }
            - { pkg: golang.org/x/tools, desc: only the generator loads code }
            - { pkg: github.com/spf13/cobra, desc: only commands parse flags }
            - { pkg: github.com/google/go-github, desc: only the reference catalog calls GitHub }
  exclusions:
    generated: disable
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
