//! Tests types, styles and the text index. Merging, replacing and undoing are tested from outside,
//! against a model.

use proptest::prelude::*;

use super::*;
use crate::base::{Axis, Shift, ShiftKind};
use crate::numbers::NumberFormat;

impl Log for &mut Vec<Edit> {
    const BYTES_PER_EDIT: usize = size_of::<Edit>();

    fn record(&mut self, inverse: Edit) {
        self.push(inverse);
    }
}

fn cell(address: &str) -> Cell {
    Cell::parse(address).unwrap()
}

/// B2 holds 0.125 as a percentage.
fn sheet_with_percentage() -> Sheet {
    let style = CellStyle::with_format(NumberFormat::new("0.0%"));
    let mut sheet = Sheet::new(Size::DEFAULT);
    sheet
        .builder()
        .put(cell("B2"), Content::number(0.125), style);
    sheet
}

#[track_caller]
fn assert_percentage(sheet: &Sheet, address: &str) {
    let value = sheet.value(cell(address)).unwrap();
    assert_eq!(value.number(), Some(0.125));
    assert_eq!(value.text(), "12.5%");
}

#[test]
fn a_format_outlives_the_value_of_its_cell() {
    let mut sheet = sheet_with_percentage();

    sheet.builder().set(cell("B2"), "");
    sheet.builder().set(cell("B2"), "later");

    let value = sheet.value(cell("B2")).unwrap();
    assert_eq!(value.value_type(), ValueType::Text);
    assert_eq!(value.format.code(), "0.0%");
}

#[test]
fn a_number_takes_its_format_along() {
    let mut sheet = sheet_with_percentage();

    sheet.builder().merge(cell("A1"), cell("B2"));
    sheet.builder().merge(cell("C3"), cell("B2"));
    assert_percentage(&sheet, "C3");

    sheet.builder().unmerge(cell("C3")).unwrap();
    assert_percentage(&sheet, "C3");
}

#[test]
fn a_replace_matches_the_shown_text_of_a_number_that_has_moved() {
    let mut sheet = sheet_with_percentage();
    assert_eq!(sheet.builder().replace("0.125", "x").unwrap().count, 0);

    sheet.builder().merge(cell("A1"), cell("B2"));

    assert_eq!(sheet.builder().replace("12.5%", "x").unwrap().count, 1);
    assert_eq!(sheet.text(cell("B2")).unwrap(), "x");
}

#[test]
fn a_deletion_logs_only_what_it_deletes_and_is_undone_with_its_styles() {
    let mut sheet = sheet_with_percentage();
    let below = Range::parse("A3:AX50").unwrap();
    sheet.builder().set_range(below, "stays").unwrap();
    let second_row = Shift {
        kind: ShiftKind::Delete,
        axis: Axis::Row,
        at: 2,
        count: 1,
    };

    let mut log = Vec::new();
    sheet.editor(&mut log).shift(second_row, None).unwrap();
    assert_eq!(sheet.text(cell("B2")).unwrap(), "stays");
    assert_eq!(log.len(), 4, "a content, a style, the shift and the size");

    for inverse in log.into_iter().rev() {
        sheet.apply(inverse);
    }
    assert_percentage(&sheet, "B2");
    assert_eq!(sheet.size(), Size::DEFAULT);
}

proptest! {
    #![proptest_config(crate::testing::seeded(16))]

    /// The test replaces only rarely, so that the index is pruned between two replaces.
    #[test]
    fn a_replace_finds_what_a_search_finds(seed: u64, has_numbers: bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sheet = Sheet::new(Size::DEFAULT);
        let texts = ["", "1", "2", "100%", "200%"];
        let percent = CellStyle::with_format(NumberFormat::new("0%")).unwrap();

        for _ in 0..10 {
            for _ in 0..random.choice([3, 3000]).unwrap() {
                let cell = Cell::new(random.u32(1..=4), random.u32(1..=4));
                let number = Content::number(random.u8(1..=2).into());

                match random.u8(..4) {
                    0 if has_numbers => sheet.builder().put(cell, number, None),
                    1 => sheet.builder().restyle(cell, percent.clone()),
                    2 => sheet.builder().restyle(cell, CellStyle::plain()),
                    _ => sheet.builder().set(cell, random.choice(texts).unwrap()),
                }
            }

            let old = random.choice(texts).unwrap();
            let new = random.choice(texts).unwrap();
            let showing: Vec<Cell> = sheet.find(|value| value.text() == old).collect();

            prop_assert_eq!(sheet.builder().replace(old, new).unwrap().count, showing.len());
            for cell in showing {
                prop_assert_eq!(sheet.text(cell).unwrap_or_default(), new);
            }
        }
    }
}
