version: 2
project_name: aas
before:
  hooks:
    - sh -c ".ci/notices > NOTICES.txt"
builds:
  - main: ./cmd/aas
    binary: aas
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
archives:
  - files:
      - README.md
      - LICENSE
      - NOTICES.txt
      - CHANGELOG.md
      - docs/**
      - {src: models/internal/sequence/sobol.txt, dst: NOTICE.sobol.txt} # its licence must go with the binary
    format_overrides:
      - {goos: windows, formats: [zip]}
