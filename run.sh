#!/bin/sh
# Builds aas and runs it. With no arguments, it solves the paper's three problems.
set -eu
root=$(cd "$(dirname "$0")" && pwd)
CGO_ENABLED=0 go build -C "$root" -o bin/aas ./cmd/aas
[ $# -gt 0 ] || set -- run peak two-peak nonlinear-10d
exec "$root/bin/aas" "$@"
