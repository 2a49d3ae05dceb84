"""The formulas as plain loops, sharing no code with the product."""

import math
from fractions import Fraction


def flat(patterns):
    return [[int(cell) for cell in pattern.ravel()] for pattern in patterns]


def hebb(patterns, self_connections=False):
    n = len(patterns[0])
    return [
        [
            Fraction(sum(x[i] * x[j] for x in patterns), n) if i != j or self_connections else 0
            for j in range(n)
        ]
        for i in range(n)
    ]


def storkey(patterns):
    n = len(patterns[0])
    w = [[0.0] * n for _ in range(n)]
    for x in patterns:
        h = [
            [sum(w[i][k] * x[k] for k in range(n) if k not in (i, j)) for j in range(n)]
            for i in range(n)
        ]
        for i in range(n):
            for j in range(n):
                if i != j:
                    w[i][j] += (x[i] * x[j] - x[i] * h[j][i] - h[i][j] * x[j]) / n
    return w


def projection(patterns, self_connections=False):
    """Gram-Schmidt in exact fractions: the projection is Σ v vᵀ / (v · v)."""
    n = len(patterns[0])
    basis = []
    for x in patterns:
        v = [Fraction(cell) for cell in x]
        for b in basis:
            share = dot(v, b) / dot(b, b)
            v = [v[i] - share * b[i] for i in range(n)]
        if any(v):
            basis.append(v)
    return [
        [
            sum(b[i] * b[j] / dot(b, b) for b in basis) if i != j or self_connections else 0
            for j in range(n)
        ]
        for i in range(n)
    ]


def perceptron(patterns, margin=1, epochs=500):
    n = len(patterns[0])
    counts = [[0] * n for _ in range(n)]
    for _ in range(epochs):
        finished = True
        for x in patterns:
            for i in [i for i in range(n) if x[i] * dot(counts[i], x) < margin * n]:
                finished = False
                for j in range(n):
                    if j != i:
                        counts[i][j] += x[i] * x[j]
                        counts[j][i] += x[i] * x[j]
        if finished:
            break
    return [[Fraction(count, n) for count in row] for row in counts]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def weight_energy(w, y, threshold=0):
    return -dot([dot(row, y) for row in w], y) / 2 + threshold * sum(y)


def dense_energy(patterns, y, degree=3):
    total = sum(max(dot(x, y), 0) ** degree for x in patterns)
    return -Fraction(total, degree * len(y) ** (degree - 1))


def exponential_energy(patterns, y):
    return -math.log(sum(math.exp(dot(x, y)) for x in patterns))


def net_from_energy(energy, y, j):
    return (energy([*y[:j], -1, *y[j + 1 :]]) - energy([*y[:j], 1, *y[j + 1 :]])) / 2


def activation(net, value, tie="keep"):
    """Equation (3)."""
    if abs(net) <= 1e-9:
        return 1 if tie == "plus" else value
    return 1 if net > 0 else -1


def run(net_input, cue, orders, tie="keep"):
    """Asynchronous sweeps in the given orders, until one changes nothing."""
    y, flips = list(cue), []
    for order in orders:
        before = len(flips)
        for j in order:
            value = activation(net_input(y, j), y[j], tie)
            if value != y[j]:
                y[j] = value
                flips.append(j)
        if len(flips) == before:
            return y, flips, "stable"
    return y, flips, "limit"
