//! Random lines with every command that edits. The tests of saving and of recovery share them.

use proptest::prelude::*;
use proptest::sample;

use super::edits::{Cell, edits};

/// The edits that the naive model does not know. `{cell}`, `{range}`, `{rows}`, `{columns}` and
/// `{row}` stand for random places, and `{paste}` for a file.
pub(crate) const FORMS: &[&str] = &[
    ":undo",
    ":undo 2",
    ":redo",
    ":sheet 1",
    ":sheet 2",
    ":sheet --new N{row}",
    ":sheet --copy Copy{row}",
    ":sheet --rename R{row}",
    ":sheet --delete",
    "SET J9 3.50",
    ":enter {cell} 12.5%",
    ":enter {range} 2026-03-04",
    ":enter {cell} TRUE",
    ":enter {range} =SUM($F$1:G2)",
    ":enter {cell} =COUNTA({range})",
    ":enter H1 =SORT(B1:B4)",
    ":enter {cell} =UNKNOWN(B2)",
    ":format {range} --bold --fill navy",
    ":format {columns} --number 0.00 --width 20",
    ":format {rows} --italic",
    ":format {columns} --clear",
    ":format {rows} --hide",
    ":format {columns} --hide",
    ":format {rows} --no-hide",
    ":freeze {cell}",
    ":apply {range} =LEN({cell})",
    ":replace a x",
    ":paste {cell} {paste}",
    ":copy {range} Other!{cell}",
    ":move {range} Other!{cell}",
    ":insert row {row} --like 3",
    r#":delete row {rows} --where A="a""#,
    ":tidy {range} --header-rows 1",
    ":summary --by A --header-rows 1 --into S{row}",
    ":resize 60x60",
    ":clear",
];

/// The text of the file that `{paste}` must name.
pub(crate) const PASTED: &str = "1\ttea\n\"two\nlines\"\t\n";

/// A line may not fit the state that it meets, and is then refused.
pub(crate) fn any_edit() -> impl Strategy<Value = String> {
    let corner = Cell { row: 4, column: 4 };

    prop_oneof![
        2 => edits(&["a", "b", " <값>\n"]).prop_map(move |edit| edit.wrapped(corner).line()),
        3 => (sample::select(FORMS), cells(), cells()).prop_map(|(form, first, size)| filled(form, first, size)),
    ]
}

fn cells() -> impl Strategy<Value = Cell> {
    (0..4_usize, 0..4_usize).prop_map(|(row, column)| Cell { row, column })
}

/// A single cell comes from `size`, so that it differs from the range's first cell.
fn filled(form: &str, first: Cell, size: Cell) -> String {
    let last = Cell {
        row: first.row + size.row / 2,
        column: first.column + size.column / 2,
    };
    let [left, right] = [first, last].map(|cell| char::from(b'A' + cell.column as u8));

    form.replace("{cell}", &size.to_string())
        .replace("{range}", &format!("{first}:{last}"))
        .replace("{rows}", &format!("{}:{}", first.row + 1, last.row + 1))
        .replace("{columns}", &format!("{left}:{right}"))
        .replace("{row}", &(first.row + 1).to_string())
}
