"""What cellsh is compared with."""

import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import cv2
import fastexcel
import igraph
import numpy as np
import python_calamine
from inputs import Edge, Grid, digit_lines
from scipy.sparse import csgraph, csr_matrix

Cell = tuple[str, str]


class Table:
    """The table in plain Python. It indexes groups by value, as cellsh does, but cannot undo."""

    def __init__(self) -> None:
        self.leaders: dict[Cell, Cell] = {}
        self.followers: dict[Cell, list[Cell]] = defaultdict(list)
        self.values: dict[Cell, str] = {}
        self.holders: dict[str, set[Cell]] = defaultdict(set)

    def leader(self, cell: Cell) -> Cell:
        return self.leaders.get(cell, cell)

    def take(self, leader: Cell) -> str:
        value = self.values.pop(leader, "")
        self.holders[value].discard(leader)
        return value

    def give(self, leader: Cell, value: str) -> None:
        self.take(leader)
        if value:
            self.values[leader] = value
            self.holders[value].add(leader)

    def merge(self, first: Cell, second: Cell) -> None:
        if first == second:
            return
        values = self.take(first), self.take(second)
        small, large = sorted((first, second), key=lambda leader: len(self.followers[leader]))
        moved = [small, *self.followers.pop(small)]
        self.leaders.update(dict.fromkeys(moved, large))
        self.followers[large] += moved
        self.give(large, values[0] or values[1])

    def unmerge(self, cell: Cell) -> None:
        leader = self.leader(cell)
        for follower in self.followers.pop(leader, []):
            del self.leaders[follower]
        self.give(cell, self.take(leader))


def replay(script: str) -> bytes:
    table = Table()
    answers = []

    for line in Path(script).read_text().splitlines():
        match line.split():
            case ["UPDATE", row, column, value]:
                table.give(table.leader((row, column)), value)
            case ["UPDATE", old, new]:
                for leader in list(table.holders[old]):
                    table.give(leader, new)
            case ["MERGE", row, column, other_row, other_column]:
                table.merge(table.leader((row, column)), table.leader((other_row, other_column)))
            case ["UNMERGE", row, column]:
                table.unmerge((row, column))
            case ["PRINT", row, column]:
                answers.append(table.values.get(table.leader((row, column)), "EMPTY") + "\n")
    return "".join(answers).encode()


def wall_digits(walls: Grid) -> bytes:
    """OpenCV labels the regions; NumPy adds up each wall's distinct neighbours."""
    labels = cv2.connectedComponents(np.pad(~walls, 1).astype(np.uint8), connectivity=4)[1]
    last_digits = (np.bincount(labels.ravel()) % 10).astype(np.uint8)
    last_digits[0] = 0
    digits = last_digits.take(labels)

    rows, columns = walls.shape
    total = np.ones(walls.shape, np.uint8)
    earlier: list[np.ndarray] = []
    for top, left in [(0, 1), (1, 0), (1, 2), (2, 1)]:
        window = slice(top, top + rows), slice(left, left + columns)
        share = digits[window]
        for other in earlier:
            share = share * (labels[window] != other)
        total += share
        earlier.append(labels[window])
    return digit_lines((total - total // 10 * 10) * walls)


def all_pairs(nodes: int, edges: list[Edge]) -> list[Callable[[], object]]:
    """Each library's way to all shortest paths, with the graph already built."""
    weights: dict[tuple[int, int], float] = {}
    for a, b, weight in edges:
        pair = min(a, b), max(a, b)
        weights[pair] = min(float(weight), weights.get(pair, np.inf))
    upper = csr_matrix((list(weights.values()), np.array(list(weights)).T), shape=(nodes, nodes))
    matrix = upper + upper.T

    graph = igraph.Graph(nodes, list(weights))
    graph.es["weight"] = list(weights.values())

    ways = [
        lambda: csgraph.dijkstra(matrix, return_predecessors=True),
        lambda: graph.distances(weights="weight"),
    ]
    if nodes <= 1000:
        ways.append(lambda: csgraph.floyd_warshall(matrix, return_predecessors=True))
    return ways


def read_workbook(path: str) -> object:
    sheet = python_calamine.CalamineWorkbook.from_path(path).get_sheet_by_index(0)
    return sheet.to_python(), sheet.merged_cell_ranges


def convert_to_csv(path: str) -> None:
    table = fastexcel.read_excel(path).load_sheet(0, header_row=None).to_polars()
    table.write_csv("converted.csv", include_header=False)


def save_again(path: str, folder: str) -> str:
    """LibreOffice opens a workbook and saves it into a folder, with a result for each formula."""
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, path]
    subprocess.run(command, capture_output=True, check=True)
    return f"{folder}/{Path(path).name}"
