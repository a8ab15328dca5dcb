"""Workbooks and scripts whose formulas would take quadratic time if each were calculated alone."""

from dataclasses import dataclass
from pathlib import Path

import openpyxl
from openpyxl.workbook.defined_name import DefinedName


@dataclass
class Shape:
    name: str
    # The formula of column B, with {row} for its own row and {last} for the last row.
    formula: str
    # The result in B1 of a workbook with 10,000 rows, once A1 has changed from 1 to 2.
    first_result: float
    # True if each formula must go through its whole range, so that ten times the rows are not timed.
    is_quadratic: bool = False


SHAPES = [
    Shape("A share of a total", "=A{row}/SUM(A:A)", 2 / 50_005_001),
    Shape("A running total", "=SUM($A$1:A{row})", 2),
    Shape("`SUMIF`", "=SUMIF($C$1:$C${last},C{row},$A$1:$A${last})", 56),
    Shape("`COUNTIF`", "=COUNTIF(A:A,A{row})", 2),
    Shape("An exact `VLOOKUP`", "=VLOOKUP(A{row},$A$1:$A${last},1,FALSE)", 2),
    Shape("A defined name for each formula", "=row_{row}+$A$1", 4),
    Shape("`RANK`", "=RANK(A{row},$A$1:$A${last})", 9999),
    Shape("`COUNTIFS` with a limit", '=COUNTIFS($C$1:$C${last},"<>5",$A$1:$A${last},">"&A{row})', 9988),
    Shape("`LARGE`", "=LARGE($A$1:$A${last},ROW())", 10_000),
    Shape("A shrinking `SUM`", "=SUM(A{row}:A${last})+0*$A$1", 50_005_001),
    Shape("An expanding `SUMIF`", '=SUMIF(C$1:C{row},"<>5",A$1:A{row})', 2),
    Shape("`SUMIFS` over a window", '=SUMIFS(C:C,A:A,">="&A{row},A:A,"<="&A{row}+10)', 2),
    Shape("`XLOOKUP` for the next smaller value", "=_xlfn.XLOOKUP(A{row}+0.5,A:A,A:A,0,-1)", 2),
    Shape("`SUMPRODUCT` with a condition", "=SUMPRODUCT(($C$1:$C${last}=C{row})*$A$1:$A${last})", 56, True),
]


def workbook(shape: Shape, rows: int) -> str:
    """Column A counts the rows, and column C numbers them in groups of ten. No formula has a result."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("S")

    for row in range(1, rows + 1):
        sheet.append([row, shape.formula.format(row=row, last=rows), (row - 1) // 10])
        if "row_" in shape.formula:
            book.defined_names.add(DefinedName(f"row_{row}", attr_text=f"S!$A${row}"))

    book.save("column.xlsx")
    return "column.xlsx"


def reentering_script(count: int) -> str:
    """The script replaces one formula again and again, and changes the formula's input each time."""
    steps = (f":enter B1 =A1+{number}\nSET A1 {number}\n" for number in range(count))
    Path("reenter.txt").write_text("".join(steps))
    return "reenter.txt"


def sheet_chain_script(count: int) -> str:
    """Each sheet adds 1 to the sheet before it. The last edit reaches all the sheets."""
    steps = (f":sheet --new Sheet{number + 1}\n:enter A1 =Sheet{number}!A1+1\n" for number in range(1, count))
    Path("chain.txt").write_text("".join(steps) + ":sheet 1\nSET A1 5\n")
    return "chain.txt"
