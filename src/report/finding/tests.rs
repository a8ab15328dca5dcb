//! One small sheet for each rule.

use super::*;
use crate::base::{Cell, Size};

/// Rows are parted by `/` and cells by `|`.
fn sheet_of(rows: &str, merges: &[&str]) -> Sheet {
    let mut sheet = Sheet::new(Size::new(rows.split('/').count(), 20).unwrap());

    for (row, line) in (1..).zip(rows.split('/')) {
        for (column, text) in (1..).zip(line.split('|')) {
            sheet.builder().set(Cell::new(row, column), text.trim());
        }
    }
    for merge in merges {
        sheet
            .builder()
            .merge_range(Range::parse(merge).unwrap())
            .unwrap();
    }
    sheet
}

#[track_caller]
fn assert_found(rows: &str, merges: &[&str], expected: &str) {
    let sheet = sheet_of(rows, merges);
    let tables = find_tables(&sheet, sheet.size().range()).unwrap();

    let described = tables.iter().map(|table| {
        format!(
            "{} {} {}",
            table.range, table.header_rows, table.label_columns
        )
    });
    assert_eq!(Vec::from_iter(described).join("; "), expected);
}

#[test]
fn a_plain_list_has_one_header_row_whatever_its_records_hold() {
    assert_found("Name|City / Ann|Lima / Bob|Seoul", &[], "A1:B3 1 2");
    assert_found(
        "Name|Q1|Q2 / Ann|absent|absent / Bob|3|5 / Cy|4|4 / Di",
        &[],
        "A1:C5 1 1",
    );
    assert_found("x|y / 4|7 / 9|2", &[], "A1:B3 1 0");
    assert_found("Size|10|20|30 / S|5|4|9 / M|7|1|2", &[], "A1:D3 1 1");
    assert_found("Price / 4 / 9", &[], "A1:A3 1 0");
    assert_found("Name|Price", &[], "A1:B1 1 2");
}

#[test]
fn a_list_that_starts_with_a_record_has_no_header() {
    assert_found("tea|7|2 / rice|3|4 / salt|5|1", &[], "A1:C3 0 1");
}

#[test]
fn titles_units_and_notes_are_left_out() {
    assert_found(
        "Harvest / ||(tonnes) / Crop|Spring|Autumn / Rice|4|7 / Rye|9|2 / Source: a survey",
        &[],
        "A3:C5 1 1",
    );
    assert_found(
        "Harvest by province / Crop|Spring|Autumn / Rice|4|7 / Rye|9|2 / 1|Includes barley, and the rye that was sold.",
        &["A1:C1"],
        "A2:C4 1 1",
    );
}

#[test]
fn a_subtitle_right_above_the_header_is_left_out() {
    assert_found(
        "Harvest / First quarter / Crop|Spring|Autumn / Rice|4|7 / Rye|9|2",
        &[],
        "A3:C5 1 1",
    );
    assert_found(
        "Harvest / Season / Crop|Spring|Autumn / Rice|4|7 / Rye|9|2",
        &["A2:C2"],
        "A2:C5 2 1",
    );
}

#[test]
fn marks_and_numbers_in_texts_are_data() {
    assert_found(
        "Harvest / Crop|Spring|Autumn / Rice|..|– / Rye|1 200|96,7*",
        &[],
        "A2:C4 1 1",
    );
}

#[test]
fn years_and_counters_in_a_row_are_a_header() {
    assert_found(
        "Harvest / |Tonnes / Crop|2024|2025|2026 / |(1)|(2)|(3) / Rice|4|7|1 / Rye|9|2|5",
        &[],
        "A2:D6 3 1",
    );
}

#[test]
fn a_number_that_looks_like_a_year_is_data_under_a_full_header() {
    assert_found(
        "Harvest / Crop|Tonnes / Rice|2000 / Rye|9 / Oats|15 / Corn|1900",
        &[],
        "A2:B6 1 1",
    );
}

#[test]
fn years_codes_and_counters_in_a_column_are_labels() {
    assert_found("Harvest / Year|Tonnes / 2024|4 / 2025|9", &[], "A2:B4 1 1");
    assert_found(
        "Harvest / Area|Name|Tonnes / 37|Lima|4 / 12|Seoul|9",
        &[],
        "A2:C4 1 2",
    );
    assert_found(
        "Harvest / Name|Area code|Tonnes / Lima|37|4 / Seoul|12|9",
        &[],
        "A2:C4 1 2",
    );
    assert_found("Harvest / Step|Tonnes / 1|4 / 2|9 / 3|5", &[], "A2:B5 1 1");
}

#[test]
fn a_label_that_is_merged_down_closes_the_header() {
    assert_found(
        "||Draft / Crop|Tonnes / |Spring|Autumn / Rice|4|7 / Rye|9|2",
        &["A2:A3", "B2:C2"],
        "A2:C5 2 1",
    );
}

#[test]
fn the_name_of_a_section_belongs_to_the_body() {
    assert_found(
        "Harvest / Crop|Spring|Autumn / Grain / Rice|4|7 / / Pulses / Peas|9|2",
        &[],
        "A2:C7 1 1",
    );
}

#[test]
fn a_new_header_or_new_labels_start_another_table() {
    assert_found(
        "Crop|A|B / Rice|4|7 / Rye|9|2 / / Name|C|D / Ann|5|1 / Bob|3|8",
        &[],
        "A1:C3 1 1; A5:C7 1 1",
    );
    assert_found(
        "Crop|A|B||Name|C|D / Rice|4|7||Ann|5|1 / Rye|9|2||Bob|3|8",
        &[],
        "A1:C3 1 1; E1:G3 1 1",
    );
}

#[test]
fn a_blank_column_under_a_heading_parts_nothing() {
    assert_found(
        "Harvest / Crop|A|B|Kind|C / Rice|4.5||wet|7 / Rye|9.5||dry|2",
        &[],
        "A2:E4 1 1",
    );
}

#[test]
fn stray_numbers_are_no_table() {
    assert_found(
        "|13|9 / Crop|A|B / Rice|4|7 / Rye|9|2 / / / / / ||||||5",
        &[],
        "A2:C4 1 1",
    );
}

#[test]
fn the_middle_of_a_long_table_is_passed_over_but_a_second_table_is_not() {
    let records = "/ Rice|4|7".repeat(3000);

    assert_found(&format!("Crop|A|B {records}"), &[], "A1:C3001 1 1");
    assert_found(
        &format!("Crop|A|B {records} / / Name|C|D / Ann|5|1 / Bob|3|8"),
        &[],
        "A1:C3001 1 1; A3003:C3005 1 1",
    );
}
