"""Times cellsh as a whole process beside its peers, and prints Markdown tables."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import formula_columns
import inputs
import peers
from prompt import Prompt

CELLSH = str(Path("target/release/cellsh").resolve())


def best_ms(work: Callable[[], object]) -> float:
    """The best of at least three runs, and of as many as fit in two seconds."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def run_silently(*command: str) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def process_ms(*command: str) -> float:
    return best_ms(partial(run_silently, *command))


def peak_mb(*command: str) -> float:
    """Through GNU time, since a child of this large process would inherit its peak."""
    run_silently("time", "-f", "%M", "-o", "peak", *command)
    return int(Path("peak").read_text()) / 1024


def compare(job: str, peer: str, peer_ms: float, arguments: list[str], answer: bytes | None = None) -> None:
    if answer is not None and subprocess.check_output([CELLSH, *arguments]) != answer:
        sys.exit(f"{job}: cellsh and {peer} disagree")

    ours = process_ms(CELLSH, *arguments)
    print(f"| {job} | {ours:.1f} | {peer} | {peer_ms:.1f} | {peer_ms / ours:.1f}x |", flush=True)


def scripts() -> None:
    script = inputs.script(1000, inputs.MIXED)
    compare("1,000 commands", "`cat` of the script", process_ms("cat", script), [script])

    for job, shares in [("A million commands", inputs.MIXED), ("A million, 60% replaces", inputs.REPLACING)]:
        script = inputs.script(1_000_000, shares)
        peer_ms = best_ms(partial(peers.replay, script))
        answer = peers.replay(script)
        compare(job, "plain Python", peer_ms, [script], answer)


def walls() -> None:
    grids = {
        "1000x1000 random": inputs.random_grid(1000),
        "1000x1000 checkerboard": inputs.checkerboard(1000),
        "1000x1000 vertical snake": inputs.snake(1000),
        "4000x4000 random": inputs.random_grid(4000),
    }
    for job, grid in grids.items():
        peer = partial(peers.wall_digits, grid)
        arguments = ["-c", f":walls {inputs.grid_file(grid)}"]
        compare(f"Walls, {job}", "OpenCV with NumPy", best_ms(peer), arguments, peer())


def routes() -> None:
    graphs = {
        "200 nodes, 10,000 edges": (200, inputs.random_graph(200, 10_000)),
        "2,000 nodes, 10,000 edges": (2000, inputs.random_graph(2000, 10_000)),
        "2,000 nodes, street grid": (2000, inputs.street_grid(2000, 50)),
        "1,000 nodes, 250,000 edges": (1000, inputs.random_graph(1000, 250_000)),
        "2,000 nodes, shuffled chain": (2000, inputs.shuffled_chain(2000)),
    }
    for job, graph in graphs.items():
        fastest = min(map(best_ms, peers.all_pairs(*graph)))
        compare(f"Route, {job}", "SciPy or igraph", fastest, ["-c", f":route {inputs.graph_file(*graph)}"])


def workbooks() -> None:
    book = inputs.workbook(50_000)
    peer_ms = best_ms(partial(peers.read_workbook, book))

    arguments = [book, "-c", "PRINT A50000"]
    compare("xlsx, 500,000 cells, 10,000 merges", "python-calamine", peer_ms, arguments, b"block 9999\n")

    book = inputs.long_workbook(200_000)
    peer_ms = best_ms(partial(peers.convert_to_csv, book))
    answer = Path("converted.csv").read_bytes().replace(b".0,", b",").replace(b".0\n", b"\n")

    arguments = [book, "-c", ":export - --format csv"]
    job = f"xlsx to CSV, 2 million cells, in {peak_mb(CELLSH, *arguments):.0f} MB"
    compare(job, "fastexcel with polars", peer_ms, arguments, answer)


def saving() -> None:
    save = ["-c", ":save out.xlsx --force"]

    book = inputs.long_workbook(200_000)
    peer_ms = best_ms(partial(peers.save_again, book, "saved"))
    compare("One edit saved, 2 million cells", "LibreOffice", peer_ms, [book, "-c", "SET A1 edited", *save])

    book = peers.save_again(inputs.formula_workbook(100_000), "calculated")
    peer_ms = best_ms(partial(peers.save_again, book, "saved"))
    total = b"%d\n" % (2 * sum(range(2, 100_002)))

    arguments = [book, "-c", "SET A1 2", "-c", "PRINT B1", *save]
    compare("100,000 formulas recalculated and saved", "LibreOffice", peer_ms, arguments, total)


def columns() -> None:
    """One edit reaches every formula of a column, and each of them reads a whole column."""
    edit = ["-c", ":enter A1 2\nPRINT B1\n:save out.xlsx --force"]

    print("\n| Formulas | cellsh, ms | LibreOffice, ms | Ratio | At ten times the rows |")
    print("|---|--:|--:|--:|--:|")
    for shape in formula_columns.SHAPES:
        book = calculated_column(shape, 10_000)
        if abs(float(subprocess.check_output([CELLSH, book, *edit])) - shape.first_result) > 1e-12:
            sys.exit(f"{shape.name}: cellsh gives a wrong result")
        ours = process_ms(CELLSH, book, *edit)

        # LibreOffice 7.4 does not know XLOOKUP.
        comparison = "| "
        if "XLOOKUP" not in shape.formula:
            peer_ms = best_ms(partial(peers.save_again, book, "saved"))
            comparison = f"{peer_ms:.0f} | {peer_ms / ours:.0f}x"

        growth = ""
        if not shape.is_quadratic:
            growth = f"{process_ms(CELLSH, calculated_column(shape, 100_000), *edit) / ours:.1f}x"
        print(f"| {shape.name} | {ours:.0f} | {comparison} | {growth} |", flush=True)


def calculated_column(shape: formula_columns.Shape, rows: int) -> str:
    """The results are stored by cellsh, because LibreOffice would take minutes for the larger files."""
    book = formula_columns.workbook(shape, rows)
    run_silently(CELLSH, book, "-c", "SET E1 calculated\n:save stored.xlsx --force")
    return "stored.xlsx"


def cleaning() -> None:
    """Each time includes opening the workbook."""
    book = inputs.long_workbook(200_000)
    opening_ms = process_ms(CELLSH, book, "-c", "PRINT A1")
    commands = [
        ":export - --format csv --where F>50000",
        ":delete row 1:200000 --where F>50000",
        ":apply A:A =UPPER(TRIM(A))",
        ":replace part item",
    ]

    print("\n| On 200,000 rows | ms | Against opening alone |\n|---|--:|--:|")
    for command in commands:
        ours = process_ms(CELLSH, book, "-c", command)
        print(f"| `{command}` | {ours:.0f} | {ours / opening_ms:.1f}x |", flush=True)

    run_silently(CELLSH, book, "-c", ":export long.csv --force")
    exporting_ms = process_ms(CELLSH, "long.csv", "-c", ":export out.csv --force")
    sorting_ms = process_ms(CELLSH, "long.csv", "-c", ":sort A1:J200000 --by F\n:save out.csv --force")
    print(f"\nAs CSV, sorting and saving takes {sorting_ms:.0f} ms, and exporting {exporting_ms:.0f} ms.")


def edit_ms(arguments: list[str], *edits: str) -> float:
    """From Enter to the next prompt, for edits that take turns."""
    prompt = Prompt(CELLSH, "-i", *arguments)
    lines = itertools.cycle(edits)

    best = best_ms(lambda: prompt.enter(next(lines)))
    prompt.close()
    return best


def edits() -> None:
    grid = inputs.random_grid(1000)
    grid[499, 499] = True
    load = f":walls {inputs.grid_file(grid)} --quiet"
    grid_ms = edit_ms(["-c", load], ":break 500 500", ":build 500 500")

    load = f":route {inputs.graph_file(2000, inputs.random_graph(2000, 10_000))} --quiet"
    graph_ms = edit_ms(["-c", load], ":edge 1 2 1", ":edge 1 2 off")

    view = Prompt(CELLSH, "-i", inputs.long_workbook(200_000))
    view.press(":view\r", "q leave")
    searches = itertools.cycle(["/part\r", "/par\r"])
    search_ms = best_ms(lambda: view.press(next(searches), "Match"))

    view.press("gA1\rvG", "count 2,000,000")
    moves = itertools.cycle([("k", "count 1,999,990"), ("j", "count 2,000,000")])
    marking_ms = best_ms(lambda: view.press(*next(moves)))
    view.close()

    print("\n| Edit at the prompt, with its feedback | ms |\n|---|--:|")
    print(f"| `:break` or `:build`, 1000x1000 | {grid_ms:.0f} |")
    print(f"| `:edge`, 2,000 nodes and 10,000 edges | {graph_ms:.0f} |")
    print(f"| `/` in the view, 2 million cells | {search_ms:.0f} |")
    print(f"| A move in the view with those cells marked | {marking_ms:.1f} |", flush=True)


def run_script(scale: int) -> list[str]:
    return [inputs.script(1_000_000 * scale, inputs.MIXED)]


def count_walls(scale: int) -> list[str]:
    grid = inputs.random_grid(round(1000 * scale**0.5))
    return ["-c", f":walls {inputs.grid_file(grid)}"]


def find_routes(scale: int) -> list[str]:
    nodes = round(2000 * scale**0.5)
    edges = inputs.random_graph(nodes, 5 * nodes)
    return ["-c", f":route {inputs.graph_file(nodes, edges)}"]


def open_workbook(scale: int) -> list[str]:
    return [inputs.workbook(50_000 * scale)]


def open_csv(scale: int, then: str = "") -> list[str]:
    return [inputs.distinct_values(10_000 * scale), "-c", then]


def reenter_formula(scale: int) -> list[str]:
    return [formula_columns.reentering_script(10_000 * scale)]


def chain_sheets(scale: int) -> list[str]:
    return [formula_columns.sheet_chain_script(1000 * scale)]


def scaling() -> None:
    # Each job writes its input at a scale of 1 or 10, and returns cellsh's arguments.
    jobs: dict[str, Callable[[int], list[str]]] = {
        "Ten million commands": run_script,
        "Walls, ten million cells": count_walls,
        "Route, 40 million pairs": find_routes,
        "xlsx, 5 million cells": open_workbook,
        "CSV, a million distinct values": open_csv,
        "The same, then `:show`": partial(open_csv, then=":show"),
        "The same, then `:insert`": partial(open_csv, then=":insert row 2"),
        "The same, then `:insert`, `:undo`": partial(open_csv, then=":insert row 2\n:undo"),
        "One formula entered 100,000 times": reenter_formula,
        "A chain of formulas across 10,000 sheets": chain_sheets,
    }

    print("\n| Job | ms | Against a tenth of it | MB |\n|---|--:|--:|--:|")
    for job, prepare in jobs.items():
        small_ms = process_ms(CELLSH, *prepare(1))

        large = [CELLSH, *prepare(10)]
        large_ms = process_ms(*large)
        print(f"| {job} | {large_ms:.0f} | {large_ms / small_ms:.1f}x | {peak_mb(*large):.0f} |", flush=True)


def main() -> None:
    in_order = (scripts, walls, routes, workbooks, saving, columns, cleaning, edits, scaling)
    parts = {part.__name__: part for part in in_order}
    chosen = sys.argv[1:] or list(parts)
    if not set(chosen) <= set(parts):
        sys.exit(f"the parts are: {' '.join(parts)}")

    if not set(chosen) <= {"columns", "cleaning", "edits", "scaling"}:
        print("| Job | cellsh, ms | Peer | Peer, ms | Ratio |\n|---|--:|---|--:|--:|")

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, part in parts.items():
            if name in chosen:
                part()


if __name__ == "__main__":
    main()
