"""A solution to the table problem that passes both samples, and is wrong. See docs/finding-bugs.md."""

import sys

Cell = tuple[str, ...]


def solution(commands: list[str]) -> list[str]:
    parents: dict[Cell, Cell] = {}
    values: dict[Cell, str] = {}
    answers = []

    def find(cell: Cell) -> Cell:
        while cell in parents:
            cell = parents[cell]
        return cell

    for verb, *words in map(str.split, commands):
        cell = tuple(words[:2])
        root = find(cell)

        if verb == "UPDATE" and len(words) == 3:
            values[root] = words[2]
        elif verb == "UPDATE":
            values = {key: words[1] if value == words[0] else value for key, value in values.items()}
        elif verb == "MERGE" and (other := find(tuple(words[2:]))) != root:
            parents[other] = root
            lost = values.pop(other, "")
            values[root] = values.get(root) or lost
        elif verb == "UNMERGE":
            value = values.pop(root, "")
            for member in list(parents):
                if parents[member] == root:
                    del parents[member]
            values[find(cell)] = value
        elif verb == "PRINT":
            answers.append(values.get(root) or "EMPTY")
    return answers


if __name__ == "__main__":
    print(*solution(sys.stdin.read().splitlines()), sep="\n")
