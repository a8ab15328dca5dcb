"""Seeded inputs for each job, written to the current folder."""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
import numpy.typing as npt
import openpyxl
from openpyxl.worksheet.cell_range import MultiCellRange

Grid = npt.NDArray[np.bool_]
Edge = tuple[int, int, int]

# Shares of: set a cell, replace a value, merge, unmerge, print.
MIXED = (30, 10, 25, 10, 25)
REPLACING = (20, 60, 5, 5, 10)


def script(count: int, shares: tuple[int, ...]) -> str:
    chance = random.Random(1)
    values = [f"{chance.getrandbits(chance.randint(12, 40)):x}" for _ in range(200)]

    def cell() -> str:
        return f"{chance.randint(1, 50)} {chance.randint(1, 50)}"

    def value() -> str:
        return chance.choice(values)

    makers: list[Callable[[], str]] = [
        lambda: f"UPDATE {cell()} {value()}\n",
        lambda: f"UPDATE {value()} {value()}\n",
        lambda: f"MERGE {cell()} {cell()}\n",
        lambda: f"UNMERGE {cell()}\n",
        lambda: f"PRINT {cell()}\n",
    ]
    with open("script.txt", "w") as out:
        out.writelines(make() for make in chance.choices(makers, shares, k=count))
    return "script.txt"


def random_grid(side: int) -> Grid:
    return np.random.default_rng(1).random((side, side)) < 0.4


def checkerboard(side: int) -> Grid:
    odd: Grid = np.arange(side) % 2 == 1
    return odd[:, None] ^ odd[None, :]


def snake(side: int) -> Grid:
    """One corridor that winds up and down through every second column."""
    walls = np.tile(np.arange(side) % 2 == 1, (side, 1))
    for column in range(1, side, 2):
        walls[0 if column % 4 == 3 else -1, column] = False
    return walls


def digit_lines(digits: npt.NDArray[np.uint8]) -> bytes:
    return np.pad(digits + ord("0"), ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def grid_file(walls: Grid) -> str:
    size = f"{walls.shape[0]} {walls.shape[1]}\n".encode()
    Path("grid.txt").write_bytes(size + digit_lines(walls.astype(np.uint8)))
    return "grid.txt"


def weighted(pairs: list[tuple[int, int]]) -> list[Edge]:
    chance = random.Random(2)
    return [(a, b, chance.randint(1, 1000)) for a, b in pairs]


def random_graph(nodes: int, edges: int) -> list[Edge]:
    chance = random.Random(1)
    return weighted([(chance.randrange(nodes), chance.randrange(nodes)) for _ in range(edges)])


def street_grid(nodes: int, width: int) -> list[Edge]:
    across = [(node, node + 1) for node in range(nodes - 1) if (node + 1) % width]
    return weighted(across + [(node, node + width) for node in range(nodes - width)])


def shuffled_chain(nodes: int) -> list[Edge]:
    order = random.Random(1).sample(range(nodes), nodes)
    return weighted([(order[index - 1], order[index]) for index in range(1, nodes)])


def graph_file(nodes: int, edges: list[Edge]) -> str:
    lines = [f"{nodes} {len(edges)}", *(f"{a + 1} {b + 1} {weight}" for a, b, weight in edges)]
    Path("graph.txt").write_text("\n".join(lines) + "\n")
    return "graph.txt"


def distinct_values(rows: int) -> str:
    """Ten columns of CSV."""
    with open("sheet.csv", "w") as out:
        for row in range(rows):
            print(*(f"{row}/{column}" for column in range(10)), sep=",", file=out)
    return "sheet.csv"


def workbook(rows: int) -> str:
    """Ten columns, of which the first is merged in blocks of five rows."""
    chance = random.Random(1)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in range(rows):
        amounts = [chance.randrange(100_000) / 100 for _ in range(8)]
        sheet.append([f"block {row // 5}" if row % 5 == 0 else None, f"line {row}", *amounts])
    sheet.merged_cells = MultiCellRange({f"A{top + 1}:A{top + 5}" for top in range(0, rows, 5)})
    book.save("book.xlsx")
    return "book.xlsx"


def long_workbook(rows: int) -> str:
    """Five columns of words and five of amounts."""
    chance = random.Random(1)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for _ in range(rows):
        words = [f"part {chance.randrange(4000)}" for _ in range(5)]
        amounts = [chance.randrange(10_000_000) / 100 for _ in range(5)]
        sheet.append(words + amounts)
    book.save("long.xlsx")
    return "long.xlsx"


def formula_workbook(count: int) -> str:
    """Formulas that all read the rate in A1, with their total in B1. None has a result yet."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append([1, f"=SUM(B2:B{count + 1})"])
    for row in range(2, count + 2):
        sheet.append([row, f"=IF(A{row}>0,ROUND($A$1*A{row},2),0)"])
    book.save("formulas.xlsx")
    return "formulas.xlsx"
