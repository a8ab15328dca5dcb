//! Reads a saved workbook with calamine, so that a mistake which cellsh makes both in writing and
//! in reading still shows.

use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use cellsh::Shell;

/// Compares every text, number and boolean that calamine finds with what cellsh reads there.
pub(crate) fn assert_calamine_agrees(path: &Path) {
    let mut workbook: Xlsx<_> = calamine::open_workbook(path).unwrap();
    let mut shell = Shell::new();
    shell.run(&format!(":open '{}'", path.display())).unwrap();

    for (number, name) in (1..).zip(workbook.sheet_names()) {
        shell.run(&format!(":sheet {number}")).unwrap();
        let merges = workbook.merge_cells_by_sheet_name(&name).unwrap();
        let mut cells = workbook.worksheet_cells_reader(&name).unwrap();

        while let Some(cell) = cells.next_cell().unwrap() {
            // cellsh does not show what a merge covers.
            let (row, column) = cell.get_position();
            let is_covered = merges
                .iter()
                .any(|merge| merge.contains(row, column) && merge.start != (row, column));

            let theirs = Data::from(cell.get_value().clone());
            if !is_covered && theirs != Data::Empty {
                let ours = raw_value(&mut shell, row + 1, column + 1);
                assert!(
                    agree(&theirs, &ours),
                    "{name} {row} {column}: {theirs:?} and {ours:?}"
                );
            }
        }
    }
}

fn raw_value(shell: &mut Shell, row: u32, column: u32) -> String {
    let options = "--format csv --values raw --allow-formulas";
    let record = shell.run(&format!(
        ":export - {options} --range {}",
        address(row, column)
    ));

    let record = record.unwrap();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(record.as_bytes());
    let first = reader.records().next();
    first.map_or(String::new(), |fields| fields.unwrap()[0].to_owned())
}

/// No test's workbook has a value beyond column Z.
fn address(row: u32, column: u32) -> String {
    format!("{}{row}", char::from(b'A' + column as u8 - 1))
}

fn agree(theirs: &Data, ours: &str) -> bool {
    match theirs {
        // cellsh puts a caret before raised text.
        Data::String(text) => text == ours || *text == ours.replace('^', ""),
        Data::Float(number) => ours.parse() == Ok(*number),
        Data::Bool(truth) => ours == truth.to_string().to_uppercase(),
        _ => !ours.is_empty(),
    }
}
