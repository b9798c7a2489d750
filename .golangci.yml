version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - misspell
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # These add to a refusal in place, and return it only for chaining.
      exclude-functions:
        - (*git-arbor/pkg/internal/arbor.Refusal).For
        - (*git-arbor/pkg/internal/arbor.Refusal).Next
        - (*git-arbor/pkg/internal/arbor.Refusal).Say
        - (*git-arbor/pkg/internal/arbor.Refusal).With
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
