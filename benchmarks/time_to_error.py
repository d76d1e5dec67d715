"""Time aas and a JAX loop to given errors on peak and burgers, and print a Markdown table.

    python benchmarks/time_to_error.py bin/aas

Both run on one core, in turn. The JAX loop has a forward Laplacian, the first network of
aas, points redrawn by the residual with importance weights, Adam in float32 and then
Levenberg-Marquardt with geodesic acceleration in float64. Its compilation and its
measuring are not timed. The time of aas is that of the whole command.
"""

import argparse
import csv
import os
import pathlib
import statistics
import subprocess
import tempfile
import time

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # before JAX counts the cores

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree

jax.config.update("jax_enable_x64", True)

TARGETS = [1e-4, 1e-6]  # relative L2
POINTS, EDGE_POINTS, CANDIDATES = 1024, 256, 8192
ADAM_ROUNDS, ADAM_STEPS = 20, 100  # the points are redrawn between rounds


def initial_weights(seed: int, width: int, depth: int):
    rng, sizes, layers = np.random.default_rng(seed), [2] + [width] * depth + [1], []
    for index, (i, o) in enumerate(zip(sizes, sizes[1:])):
        limit = (6 / (i + o)) ** 0.5 * (4 if index == 0 else 0.1 if o == 1 else 1)
        layers.append((rng.uniform(-limit, limit, (i, o)), rng.uniform(-limit, limit, o) * (index == 0)))
    return jax.tree.map(jnp.asarray, layers)


def forward(layers, z, curved):
    """The value at points of [-1, 1]², its gradient, and its second derivatives summed with the factors curved."""
    w, b = layers[0]
    a, slopes, second = z @ w + b, jnp.broadcast_to(w, (*z.shape[:-1], *w.shape)), 0.0
    for index, (w, b) in enumerate(layers[1:]):
        if index == 0:
            y, d1, d2 = jnp.sin(a), jnp.cos(a), -jnp.sin(a)
        else:
            s = jax.nn.sigmoid(a)
            y, d1, d2 = a * s, s * (1 + a * (1 - s)), s * (1 - s) * (2 + a * (1 - 2 * s))
        bent = curved[0] * slopes[..., 0, :] ** 2 + curved[1] * slopes[..., 1, :] ** 2
        a, slopes, second = y @ w + b, (d1[..., None, :] * slopes) @ w, (d1 * second + d2 * bent) @ w
    return a[..., 0], slopes[..., 0], second[..., 0]


class Peak:
    name, edge_weight = "peak", 10**0.5

    def exact(self, z):
        return jnp.exp(-1000 * ((z - 0.5) ** 2).sum(-1))

    def residual(self, layers, z):
        squared = ((z - 0.5) ** 2).sum(-1)
        return (forward(layers, z, (1, 1))[2] - self.exact(z) * (4e6 * squared - 4000)) / 5

    def edge(self, key):
        z = jax.random.uniform(key, (EDGE_POINTS, 2), minval=-1, maxval=1)
        z = z / jnp.abs(z).max(1, keepdims=True)
        return z, self.exact(z)

    def truth(self):
        z = np.stack(np.meshgrid(*[np.linspace(-1, 1, 256)] * 2), -1).reshape(-1, 2)
        return z, self.exact(z)


class Burgers:
    name, edge_weight = "burgers", 10**0.5

    def residual(self, layers, z):
        u, slopes, u_xx = forward(layers, z, (1, 0))
        return (2 * slopes[..., 1] + u * slopes[..., 0] - 0.01 / jnp.pi * u_xx) / 3.5

    def edge(self, key):
        along = jax.random.uniform(key, (EDGE_POINTS,), minval=-1, maxval=1)
        kind = jnp.arange(EDGE_POINTS) % 4  # two of four are initial
        x = jnp.where(kind < 2, along, 2 * kind - 5)
        return jnp.stack([x, jnp.where(kind < 2, -1, along)], 1), -jnp.sin(jnp.pi * x)

    def truth(self):
        with open(pathlib.Path(__file__).parent.parent / "configs" / "burgers.csv") as file:
            rows = np.array([[float(row[name]) for name in "xtu"] for row in csv.DictReader(file)])
        return np.stack([rows[:, 0], 2 * rows[:, 1] - 1], 1), rows[:, 2]


def jax_times(problem, seed: int, width: int, depth: int, limit: float) -> list[float]:
    flat, unravel = ravel_pytree(initial_weights(seed, width, depth))

    def layers_of(flat):
        return jax.tree.map(lambda w: w.astype(flat.dtype), unravel(flat.astype("float64")))

    def draw(flat, key):
        """Points in proportion to |r| plus its mean, with the roots of their weights in the loss."""
        spread, pick, along = jax.random.split(key, 3)
        z = jax.random.uniform(spread, (CANDIDATES, 2), "float32", -1, 1)
        density = jnp.abs(problem.residual(layers_of(flat.astype("float32")), z))
        density = density / density.mean() + 0.5
        chosen = jnp.searchsorted(jnp.cumsum(density), density.sum() * (jnp.arange(POINTS) + jax.random.uniform(pick)) / POINTS)
        weights = 1 / density[chosen]
        batch = (z[chosen], jnp.sqrt(weights / weights.sum()), *problem.edge(along))
        return jax.tree.map(lambda a: a.astype(flat.dtype), batch)

    def inside(flat, z, root):
        return root * problem.residual(layers_of(flat), z)

    def on_edge(flat, z, value):
        return problem.edge_weight / EDGE_POINTS**0.5 * (forward(layers_of(flat), z, (0, 0))[0] - value)

    def residuals(flat, batch):
        return jnp.concatenate([inside(flat, *batch[:2]), on_edge(flat, *batch[2:])])

    @jax.jit
    def adam_round(state, key):
        batch = draw(state[0], key)

        def step(state, _):
            flat, first, second, count = state
            g = jax.grad(lambda w: (residuals(w, batch) ** 2).sum())(flat)
            first, second, count = 0.9 * first + 0.1 * g, 0.99 * second + 0.01 * g * g, count + 1
            rate = 5e-3 * jnp.minimum(count / 50, 1.02 - count / (ADAM_ROUNDS * ADAM_STEPS))
            return (flat - rate * first / (jnp.sqrt(second / (1 - 0.99**count)) + 1e-12), first, second, count), None

        return jax.lax.scan(step, state, length=ADAM_STEPS)[0]

    @jax.jit
    def linearise(flat, key):
        batch = draw(flat, key)
        rows = lambda f, *points: jax.vmap(jax.grad(f), (None, 0, 0))(flat, *points)
        jacobian = jnp.concatenate([rows(inside, *batch[:2]), rows(on_edge, *batch[2:])])
        return batch, residuals(flat, batch), jacobian, jacobian.T @ jacobian

    @jax.jit
    def attempt(flat, damping, batch, r, jacobian, gram):
        shift = damping * jnp.trace(gram) / len(flat)
        factor = jax.scipy.linalg.cho_factor(gram + shift * jnp.eye(len(flat)))
        solve = lambda v: jax.scipy.linalg.cho_solve(factor, v @ jacobian)
        velocity = -solve(r)
        bend = solve(2 * (2 * r - residuals(flat + velocity / 2, batch) - residuals(flat - velocity / 2, batch)))
        trial, promised = flat + velocity + bend, shift * velocity @ velocity - (r @ jacobian) @ velocity
        return trial, (r @ r - (residuals(trial, batch) ** 2).sum()) / promised

    z, truth = problem.truth()
    error = jax.jit(lambda flat: jnp.linalg.norm(forward(layers_of(flat), z, (0, 0))[0] - truth) / jnp.linalg.norm(truth))
    keys = iter(jax.random.split(jax.random.key(seed), 100_000))
    single = flat.astype("float32")
    state = (single, 0 * single, 0 * single, jnp.float32(0))
    jax.block_until_ready((adam_round(state, next(keys)), attempt(flat, 1.0, *linearise(flat, next(keys)))))  # compiles

    start = time.perf_counter()
    for _ in range(ADAM_ROUNDS):
        state = adam_round(state, next(keys))
    flat, damping, reached = state[0].astype("float64").block_until_ready(), 1e-4, []
    spent = time.perf_counter() - start
    while spent < limit and len(reached) < len(TARGETS) and damping < 1e8:
        start = time.perf_counter()
        system = linearise(flat, next(keys))
        while damping < 1e8:
            trial, gain = attempt(flat, damping, *system)
            if gain > 0.25:
                flat, damping = trial, max(1e-15, damping * min(1.5, max(0.4, 1 - (2 * float(gain) - 1) ** 3)))
                break
            damping *= 3
        spent += time.perf_counter() - start
        while len(reached) < len(TARGETS) and error(flat) < TARGETS[len(reached)]:
            reached.append(spent)
    return reached + [float("inf")] * (len(TARGETS) - len(reached))


def aas_time(aas: str, name: str, seed: int, target: float) -> float:
    """The time of a run to that tolerance, which it must find by its own estimate."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [aas, "run", name, f"--seed={seed}", f"--set=tolerance={target}", f"--out={folder}", "--quiet", "--no-figures"]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aas")
    for name, default in dict(seeds=1, width=12, depth=7, limit=150.0).items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    a = parser.parse_args()

    print("| Problem | Error | JAX, seconds | aas, seconds | Ratio |\n|---|---|---|---|---|")
    for problem in Peak(), Burgers():
        theirs = [jax_times(problem, seed, a.width, a.depth, a.limit) for seed in range(a.seeds)]
        for i, target in enumerate(TARGETS):
            peer = statistics.median(times[i] for times in theirs)
            ours = statistics.median(aas_time(a.aas, problem.name, seed, target) for seed in range(a.seeds))
            over = "over " if peer > a.limit else ""
            peer = min(peer, a.limit)
            print(f"| `{problem.name}` | {target:.0e} | {over}{peer:.3g} | {ours:.3g} | {over}{peer / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
