"""Time aas and its peers in turn on several shapes, and print a Markdown table.

Run it with a Python that has JAX, Optax and PyTorch, on an idle machine:

    python benchmarks/compare.py bin/aas

With --avx2, every program is held to AVX2.
"""

import argparse
import json
import os
import pathlib
import subprocess
import sys

SHAPES = [  # dimensions, width, depth, points, precision
    (2, 32, 6, 512, "float32"),
    (10, 64, 6, 5000, "float32"),
    (1, 20, 2, 256, "float32"),
    (2, 32, 6, 1000, "float32"),
    (2, 20, 4, 2000, "float64"),
    (2, 32, 3, 50000, "float32"),
    (3, 50, 4, 10000, "float32"),
    (5, 100, 3, 1000, "float64"),
    (50, 40, 3, 1000, "float32"),
    (2, 128, 8, 4000, "float32"),
    (2, 256, 4, 2000, "float32"),
    (10, 256, 8, 256, "float64"),
]

AVX2 = {
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def milliseconds(*command) -> float:
    output = subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout
    return json.loads(output)["ms_per_step"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aas")
    parser.add_argument("--peers", nargs="+", default=["jax", "torch", "torch-compile"])
    parser.add_argument("--seconds", type=float, default=1.5)
    parser.add_argument("--avx2", action="store_true")
    parser.add_argument("--widest", type=int, default=256)
    a = parser.parse_args()
    if a.avx2:
        os.environ.update(AVX2)

    columns = ["Dimensions", "Network", "Points", "Precision", *a.peers, "aas", "Ratio", "Two threads over one"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    for dim, width, depth, points, precision in SHAPES:
        if width > a.widest:
            continue
        step = [sys.executable, pathlib.Path(__file__).with_name("step.py"), f"--seconds={a.seconds}"]
        shape = [f"--dim={dim}", f"--width={width}", f"--depth={depth}", f"--points={points}", f"--dtype={precision}"]
        peers = [milliseconds(*step, peer, *shape) for peer in a.peers]
        settings = {
            "problem.coordinates.x.size": dim,
            "network.width": width,
            "network.depth": depth,
            "sampler.points": points,
            "boundary_points": points,
            "precision": precision,
        }
        bench = [a.aas, "bench", "bench", f"--seconds={a.seconds}", *(f"--set={k}={v}" for k, v in settings.items())]
        bench += ["--kernels=avx2"] * a.avx2
        ours, alone = milliseconds(*bench), milliseconds(*bench, "--threads=1")
        times = [f"{ms:.3g}" for ms in (*peers, ours)]
        ratios = [f"{min(peers) / ours:.1f}", f"{alone / ours:.2f}"]
        print("|", " | ".join([str(dim), f"{depth} × {width}", f"{points:,}", precision, *times, *ratios]), "|", flush=True)


if __name__ == "__main__":
    main()
