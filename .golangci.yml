version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [centre]
run:
  tests: true
