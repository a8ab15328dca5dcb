"""Times cellsh as a whole process beside its peers, and prints Markdown tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import inputs
import peers

CELLSH = str(Path("target/release/cellsh").resolve())


def best_ms(work: Callable[[], object]) -> float:
    """The best of at least three runs, and of as many as fit in two seconds."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def process_ms(*command: str) -> float:
    return best_ms(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))


def peak_mb(*command: str) -> float:
    """Through GNU time, since a child of this large process would inherit its peak."""
    subprocess.run(["time", "-f", "%M", "-o", "peak", *command], stdout=subprocess.DEVNULL, check=True)
    return int(Path("peak").read_text()) / 1024


def compare(job: str, peer: str, peer_ms: float, arguments: list[str], answer: bytes | None = None) -> None:
    if answer is not None and subprocess.check_output([CELLSH, *arguments]) != answer:
        sys.exit(f"{job}: cellsh and {peer} disagree")
    ours = process_ms(CELLSH, *arguments)
    print(f"| {job} | {ours:.1f} | {peer} | {peer_ms:.1f} | {peer_ms / ours:.1f}x |", flush=True)


def scripts() -> None:
    script = inputs.script(1000, inputs.MIXED)
    compare("1,000 commands", "`cat` of the script", process_ms("cat", script), [script])
    for job, shares in [("A million commands", inputs.MIXED), ("The same, 60% replaces", inputs.REPLACING)]:
        script = inputs.script(1_000_000, shares)
        compare(job, "plain Python", best_ms(partial(peers.replay, script)), [script], peers.replay(script))


def walls() -> None:
    grids = {
        "1000x1000 random": inputs.random_grid(1000),
        "1000x1000 checkerboard": inputs.checkerboard(1000),
        "1000x1000 vertical snake": inputs.snake(1000),
        "4000x4000 random": inputs.random_grid(4000),
    }
    for job, grid in grids.items():
        peer, arguments = partial(peers.wall_digits, grid), ["-c", f":walls {inputs.grid_file(grid)}"]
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
    job, peer_ms = "xlsx, 500,000 cells, 10,000 merges", best_ms(partial(peers.read_workbook, book))
    compare(job, "python-calamine", peer_ms, [book, "-c", "PRINT A50000"], b"block 9999\n")


def scaling() -> None:
    def sheet(times: int, *lines: str) -> list[str]:
        rows = (",".join(f"{row}/{column}" for column in range(10)) for row in range(10_000 * times))
        Path("sheet.csv").write_text("\n".join(rows))
        return ["sheet.csv", *(word for line in lines for word in ("-c", line))]

    def route(times: int) -> list[str]:
        nodes = round(2000 * times**0.5)
        return ["-c", f":route {inputs.graph_file(nodes, inputs.random_graph(nodes, 5 * nodes))}"]

    def grid(times: int) -> list[str]:
        return ["-c", f":walls {inputs.grid_file(inputs.random_grid(round(1000 * times**0.5)))}"]

    jobs: dict[str, Callable[[int], list[str]]] = {
        "A million commands": lambda times: [inputs.script(1_000_000 * times, inputs.MIXED)],
        "Walls, a million cells": grid,
        "Route, 4 million pairs": route,
        "xlsx, 500,000 cells": lambda times: [inputs.workbook(50_000 * times)],
        "CSV, 100,000 distinct values": sheet,
        "The same, then `:show`": lambda times: sheet(times, ":show"),
        "The same, then `:insert`": lambda times: sheet(times, ":insert row 2"),
        "The same, then `:insert`, `:undo`": lambda times: sheet(times, ":insert row 2", ":undo"),
    }
    print("\n| Job | ms | MB | ms at 10 times the size | MB |\n|---|--:|--:|--:|--:|")
    for job, prepare in jobs.items():
        commands = ([CELLSH, *prepare(times)] for times in (1, 10))
        figures = " | ".join(f"{process_ms(*command):.0f} | {peak_mb(*command):.0f}" for command in commands)
        print(f"| {job} | {figures} |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (scripts, walls, routes, workbooks, scaling)}
    chosen = sys.argv[1:] or list(parts)
    if not set(chosen) <= set(parts):
        sys.exit(f"the parts are: {' '.join(parts)}")
    if chosen != ["scaling"]:
        print("| Job | cellsh, ms | Peer | Peer, ms | Ratio |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, part in parts.items():
            if name in chosen:
                part()


if __name__ == "__main__":
    main()
