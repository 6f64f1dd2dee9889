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
    testifylint:
      # Results are compared bit for bit on purpose.
      disable: [float-compare]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
