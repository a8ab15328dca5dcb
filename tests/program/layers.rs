//! Checks that the imports follow the layers in the architecture page.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

/// Returns each module's row in the page's first table. The top row is 0.
fn rows_by_module() -> BTreeMap<&'static str, usize> {
    let from_table = ARCHITECTURE
        .lines()
        .skip_while(|line| !line.starts_with("|---"));
    let rows = from_table.skip(1).take_while(|line| line.starts_with('|'));

    let mut modules = BTreeMap::new();
    for (position, row) in rows.enumerate() {
        let first_cell = row.split('|').nth(1).unwrap();

        for quoted in first_cell.split(',') {
            let name = quoted.trim_matches([' ', '`', '/']).trim_end_matches(".rs");
            modules.insert(name, position);
        }
    }
    modules
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| files_under(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

/// Returns the first name after each `crate::` in a file.
fn imported_modules(file: &Path) -> Vec<String> {
    let code = fs::read_to_string(file).unwrap();
    let is_in_name = |character: &char| character.is_alphanumeric() || *character == '_';

    let paths = code.split("crate::").skip(1);
    paths
        .map(|path| path.chars().take_while(is_in_name).collect())
        .collect()
}

#[test]
fn every_import_points_down_the_table() {
    let rows = rows_by_module();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");

    for entry in source.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if ["lib", "main", "testing"].contains(&module.as_str()) {
            continue;
        }
        let own_row = rows.get(module.as_str());
        assert!(own_row.is_some(), "the table has no row for {module}");

        for file in files_under(path) {
            for imported in imported_modules(&file) {
                let is_below = rows.get(imported.as_str()) > own_row;
                let is_allowed = is_below || imported == module || imported == "testing";
                assert!(is_allowed, "{} imports crate::{imported}", file.display());
            }
        }
    }
}
