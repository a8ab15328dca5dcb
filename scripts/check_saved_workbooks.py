#!/usr/bin/env python3
"""Checks that LibreOffice opens workbooks that cellsh has saved, and calculates the same results.

    scripts/check_saved_workbooks.py [PROGRAM]

PROGRAM is target/release/cellsh unless you name another. LibreOffice's `soffice` must be on the PATH.
"""

import csv
import math
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
ORDER = f":open '{SCRIPTS / 'order.xlsx'}'"
REPORT = f":open '{SCRIPTS / 'report.xlsx'}'"

# Each sample is saved after its commands have run. Its first sheet is compared.
SAMPLES = {
    "edited": [ORDER, ":enter B3 7", ":enter F1 =SUMPRODUCT(B3:B4,C3:C4)", ":enter F2 12.5%"],
    "line-item": [ORDER, ":insert row 5 --like 4", ":enter B5:C5 3", ":insert column A"],
    "rearranged": [ORDER, ":copy A3:D3 A9", ":move B3 G7", ":delete row 1", ":sheet --rename R1_Data"],
    "merged": [REPORT, ":sort A3:F --by A", ":enter H1 =SUM(C3:C6)", ":insert row 4", "MERGE H3:I4"],
    "new": [":enter A1:A4 =ROW()^2", ':enter B1 =TEXTJOIN("-",TRUE,A1:A4)', ":enter C1 =SUM(A1:A4*2)"],
}

# Without this setting, LibreOffice would keep the results that cellsh has stored.
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""

Values = dict[tuple[int, int], str]


def run_cellsh(program: str, commands: list[str]) -> str:
    arguments = [program, "-c", "\n".join(commands)]
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def recalculate(workbooks: list[Path], folder: Path) -> None:
    """Has LibreOffice calculate each workbook afresh, and save it into the folder."""
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)

    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "xlsx"]
    subprocess.run(["soffice", *options, "--outdir", folder, *workbooks], capture_output=True, check=True)


def values_in(program: str, workbook: Path) -> Values:
    """Returns the stored values of the first sheet, by row and column."""
    text = run_cellsh(program, [f":open '{workbook}'", ":export - --format csv --values raw"])

    values = {}
    for row, record in enumerate(csv.reader(text.splitlines()), 1):
        for column, field in enumerate(record, 1):
            if field:
                values[row, column] = field
    return values


def agree(ours: str, theirs: str) -> bool:
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=1e-12)
    except ValueError:
        return ours == theirs


def count_differences(name: str, ours: Values, theirs: Values) -> int:
    count = 0
    for row, column in sorted(ours.keys() | theirs.keys()):
        our_value = ours.get((row, column), "")
        their_value = theirs.get((row, column), "")

        if not agree(our_value, their_value):
            print(f"{name}, row {row}, column {column}: cellsh {our_value!r}, LibreOffice {their_value!r}")
            count += 1

    print(f"{name}: {len(ours)} values, {count} differences")
    return count


def main() -> int:
    program = sys.argv[1] if len(sys.argv) > 1 else str(SCRIPTS.parent / "target/release/cellsh")

    with tempfile.TemporaryDirectory() as temporary:
        saved = {name: Path(temporary) / f"{name}.xlsx" for name in SAMPLES}
        for name, commands in SAMPLES.items():
            run_cellsh(program, [*commands, f":save '{saved[name]}'"])

        recalculated = Path(temporary) / "recalculated"
        recalculate(list(saved.values()), recalculated)

        differences = 0
        for name, path in saved.items():
            theirs = values_in(program, recalculated / path.name)
            differences += count_differences(name, values_in(program, path), theirs)

    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
