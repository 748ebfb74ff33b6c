"""Spread a first layout over the page, and part the nodes that touch."""

import numpy as np
from scipy import fft
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ...support.sparse import Edges
from ...support.types import Array

ASPECT = 4 / 3
ROUNDS = 200
MOMENTUM = 0.9
REPULSION = 0.055
SLACK = 0.35  # a shorter edge does not pull, or its nodes would hide it
CELL = 0.6
PARTING_ROUNDS = 60


def fill_page(z: Array, strengths: csr_array, rng: np.random.Generator) -> Array:
    """Edges pull and all nodes repel, so clusters close up and branches leave each other.

    A pull grows with length up to a reach. That starts long, to untangle, and ends short, or the
    few edges between clusters would merge them.
    """
    u, v, strength = Edges.of(strengths + strengths.T)
    # Each node has one unit of pull to give, so a hub's leaves stay with it.
    totals = np.bincount(u, strength)
    strength = strength * (1 / totals[u] + 1 / totals[v]) / 2
    each = Edges(u, np.arange(len(u)), strength).to_csr((len(z), len(u)))
    inertia = each.sum(axis=1) + 8 * REPULSION
    page = _Page(len(z))
    z = level(z)
    x, y = (np.tanh(values / values.std() / 2) / 2 for values in (z.real, z.imag))
    z = x * page.width + 1j * y * page.height + jitter(len(z), rng)
    speed = np.zeros_like(z)
    for done in np.arange(ROUNDS) / ROUNDS:
        reach = (1 + 0.3 * page.width) ** max(0, 1 - done / 0.8)
        apart = z[v] - z[u]
        length = np.maximum(np.abs(apart), SLACK)
        pull = each @ (apart * ((1 - SLACK / length) / np.sqrt(1 + (length / reach) ** 2)))
        push = REPULSION * min(1, 0.05 + 1.5 * done) * page.repulsion(z)
        speed = MOMENTUM * speed + (pull + push) / inertia
        speed /= np.maximum(1, np.abs(speed))
        z += speed
    return np.asarray(z)


class _Page:
    """Nodes as charges on a sheet of the opposite charge, summed on a grid by Fourier transform."""

    def __init__(self, nodes: int) -> None:
        self.width, self.height = np.sqrt(nodes * ASPECT), np.sqrt(nodes / ASPECT)
        self.shape = columns, rows = [int(1.1 * x / CELL) + 4 for x in (self.width, self.height)]
        self.middle = (np.array([[columns], [rows]]) - 1) / 2
        x, y = (CELL * (np.arange(cells) - (cells - 1) / 2) for cells in self.shape)
        sheet = (2 * x[:, None] / self.width) ** 4 + (2 * y / self.height) ** 4 < 1
        self.sheet = sheet * nodes / sheet.sum()
        padded = [fft.next_fast_len(2 * cells) for cells in self.shape]
        x, y = (CELL * fft.fftfreq(cells, 1 / cells) for cells in padded)
        apart = x[:, None] + 1j * y
        self.kernel = fft.fft2((apart / (1 + np.abs(apart) ** 2) ** 1.15).astype(np.complex64))

    def repulsion(self, z: Array) -> Array:
        columns, rows = self.shape
        at = np.clip(np.array([z.real, z.imag]) / CELL + self.middle, 0, 2 * self.middle - 1e-6)
        (right, up), (column, row) = np.modf(at)
        corners = (column * rows + row).astype(np.intp) + np.array([[0], [1], [rows], [rows + 1]])
        shares = np.array([x * y for x in (1 - right, right) for y in (1 - up, up)])
        charge = np.bincount(corners.ravel(), shares.ravel(), columns * rows).reshape(self.shape)
        waves = fft.fft2((charge - self.sheet).astype(np.float32), self.kernel.shape)
        field = fft.ifft2(waves * self.kernel, overwrite_x=True)[:columns, :rows].ravel()
        force: Array = (field[corners] * shares).sum(axis=0)
        return force


def part(z: Array, radii: Array, rng: np.random.Generator) -> Array:
    """Push apart the discs that overlap."""
    z = z + 1e-3 * jitter(len(z), rng)
    for _ in range(PARTING_ROUNDS):
        tree = KDTree(np.column_stack([z.real, z.imag]), balanced_tree=False)
        u, v = tree.query_pairs(2 * radii.max(), output_type="ndarray").T
        apart = z[u] - z[v]
        overlap = np.maximum(radii[u] + radii[v] - np.abs(apart), 0)
        if overlap.max(initial=0) < 0.02:
            break
        push, moves = 0.6 * overlap * np.exp(1j * np.angle(apart)), np.zeros_like(z)
        np.add.at(moves, u, push)
        np.add.at(moves, v, -push)
        z = z + moves / np.maximum(1, np.abs(moves) / 0.3)
    return z


def level(z: Array) -> Array:
    """Each row centred, and turned so that it is widest from left to right."""
    z = z - z.mean(axis=-1, keepdims=True)
    turned: Array = z * np.exp(-0.5j * np.angle((z * z).sum(axis=-1, keepdims=True)))
    return turned


def jitter(count: int, rng: np.random.Generator) -> Array:
    """Nodes with the same neighbours would never part without it."""
    return 0.1 * (rng.normal(size=count) + 1j * rng.normal(size=count))
