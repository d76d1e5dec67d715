#!/bin/bash
# Cuts recipes short at three lengths, and plots each run's estimate against its true error.
# Usage, from the top folder: benchmarks/calibrate.sh AAS OUT [more held-out configs]
set -eu
aas=$1 out=$2
shift 2
built_on="heat burgers peak helmholtz kovasznay l-shape fokker-planck inverse nonlinear-10d nonlinear-20d
	sharp/lorentz-3d sharp/shell-3d sharp/needle-4d sharp/pair-5d sharp/lorentz-8d sharp/offset-12d"
held_out="wave boundary-layer plate two-peak
	sharp/ridge-3d sharp/front-4d sharp/sech-6d sharp/shell-6d sharp/graded-9d sharp/student-12d $*"

for group in built_on held_out; do
	for config in ${!group}; do
		for length in short:400:1 medium:1500:300 long:1500:2000; do
			IFS=: read -r name soap broyden <<<"$length"
			echo "$config --out $out/$group/$(basename "$config" .yaml)-$name" \
				"--set 'optimizers=[{method: soap, steps: $soap, rate: 0.01}, {method: broyden, steps: $broyden, points: 1536}]'"
		done
	done
done | xargs -L 1 -P "$(nproc)" "$aas" run --seed 1 --threads 1 --quiet --no-figures >/dev/null

go run ./experiments/internal/calibration "$out/estimates.png" "$out/built_on" "$out/held_out"
