version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, testifylint, unconvert]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
    staticcheck:
      # The defaults, less QF1001: !(a < b) is not a >= b when either is NaN.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001]
    testifylint:
      # Results are compared bit for bit on purpose.
      disable: [float-compare]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Converting a product to its own type keeps it from being fused into an addition.
      - path: metric/formula/
        linters: [unconvert]
formatters:
  enable: [gofmt]
