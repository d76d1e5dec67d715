"""Time one PINN training step in JAX or PyTorch and print it as a line of JSON.

The step: draw uniform points, evaluate the residual of
-lap(u) + u - u^3 = s with u = exp(-10|x|^2) on [-1, 1]^dim and the Dirichlet
mismatch on as many boundary points, take the weight gradient, apply Adam.
The network is a tanh MLP. Compilation and warm-up are not timed.
configs/bench.yaml is the same job for aas, and compare.py runs both.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable

import numpy as np

Runner = tuple[Callable[[], None], int]  # a call, and the steps that it takes


def initial_weights(a: argparse.Namespace) -> list[tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(0)
    sizes = [a.dim] + [a.width] * a.depth + [1]
    return [
        ((rng.uniform(-1, 1, (i, o)) * (6 / (i + o)) ** 0.5).astype(a.dtype), np.zeros(o, a.dtype))
        for i, o in zip(sizes, sizes[1:])
    ]


def loss_of(xp, dim: int, x, u, lap, edge, u_edge):
    q = (x * x).sum(1)
    exact = xp.exp(-10 * q)
    source = exact * (20 * dim - 400 * q) + exact - exact**3
    residual = -lap + u - u**3 - source
    return (residual**2).mean() + ((u_edge - xp.exp(-10 * (edge * edge).sum(1))) ** 2).mean()


def value(xp, weights, x):
    for w, b in weights[:-1]:
        x = xp.tanh(x @ w + b)
    return (x @ weights[-1][0] + weights[-1][1])[..., 0]


def forward_laplacian(xp, weights, x):
    """Value and Laplacian in one forward pass: the cheapest form for an MLP."""
    w, b = weights[0]
    z, jac, lap = x @ w + b, w[:, None, :], 0.0
    for w, b in weights[1:]:
        y = xp.tanh(z)
        slope = 1 - y * y
        lap = (slope * (lap - 2 * y * (jac * jac).sum(0))) @ w
        z, jac = y @ w + b, (slope * jac) @ w
    return z[:, 0], lap[:, 0]


def jax_runner(a: argparse.Namespace) -> Runner:
    import jax
    import jax.numpy as jnp
    import optax

    jax.config.update("jax_enable_x64", a.dtype == "float64")
    adam = optax.adam(1e-4)

    def nested(weights, x):
        f = lambda point: value(jnp, weights, point)
        return f(x), jax.vmap(lambda point: jnp.trace(jax.hessian(f)(point)))(x)

    def loss(weights, x, edge):
        u, lap = forward_laplacian(jnp, weights, x) if a.peer == "jax" else nested(weights, x)
        return loss_of(jnp, a.dim, x, u, lap, edge, value(jnp, weights, edge))

    @jax.jit
    def step(weights, moments, key):
        key, draw = jax.random.split(key)
        x, edge = jax.random.uniform(draw, (2, a.points, a.dim), a.dtype, -1, 1)
        edge = edge / jnp.abs(edge).max(1, keepdims=True)
        update, moments = adam.update(jax.grad(loss)(weights, x, edge), moments)
        return optax.apply_updates(weights, update), moments, key

    weights = jax.tree.map(jnp.asarray, initial_weights(a))
    state = [weights, adam.init(weights), jax.random.key(0)]

    def run() -> None:
        for _ in range(5):
            state[:] = step(*state)
        jax.block_until_ready(state)

    return run, 5


def torch_runner(a: argparse.Namespace) -> Runner:
    import torch

    torch.set_flush_denormal(True)
    weights = [tuple(torch.tensor(t, requires_grad=True) for t in pair) for pair in initial_weights(a)]
    adam = torch.optim.Adam([t for pair in weights for t in pair], 1e-4, fused=True)

    def nested(x):
        grad = lambda y: torch.autograd.grad(y.sum(), x, create_graph=True)[0]
        u = value(torch, weights, x.requires_grad_())
        first = grad(u)
        return u, sum(grad(first[:, k])[:, k] for k in range(a.dim))

    def loss(x, edge):
        u, lap = nested(x.clone()) if a.peer == "torch-nested" else forward_laplacian(torch, weights, x)
        return loss_of(torch, a.dim, x, u, lap, edge, value(torch, weights, edge))

    if a.peer == "torch-compile":
        loss = torch.compile(loss)

    def run() -> None:
        x, edge = torch.rand(2, a.points, a.dim, dtype=getattr(torch, a.dtype)) * 2 - 1
        edge = edge / edge.abs().amax(1, keepdim=True)
        adam.zero_grad()
        loss(x, edge).backward()
        adam.step()

    return run, 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["jax", "jax-nested", "torch", "torch-compile", "torch-nested"])
    for name, default in dict(dim=2, width=32, depth=6, points=512, seconds=3.0).items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    a = parser.parse_args()

    run, steps = (jax_runner if a.peer.startswith("jax") else torch_runner)(a)
    run()
    times: list[float] = []
    deadline = time.perf_counter() + a.seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        run()
        times.append((time.perf_counter() - start) / steps)
    print(json.dumps({**vars(a), "ms_per_step": round(1e3 * statistics.median(times), 4)}))


if __name__ == "__main__":
    main()
