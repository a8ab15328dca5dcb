//! Decides which sheets of two versions of a book correspond to each other.

use foldhash::HashSet;

use super::{Comparison, Difference, SheetDiff};
use crate::book::Tab;
use crate::sheet::{Text, Value};

/// Only this many values of a sheet are read to tell whether it is another sheet under a new name.
const SAMPLE_VALUES: usize = 2000;

/// Returns an entry for each sheet, with the differences that concern the sheet as a whole.
pub(super) fn paired<'a>(
    old: &'a [Tab],
    new: &'a [Tab],
    comparison: &Comparison,
) -> Vec<SheetDiff<'a>> {
    let has_name_in = |tab: &Tab, tabs: &[Tab]| tabs.iter().any(|other| other.name == tab.name);
    let mut unpaired: Vec<&Tab> = old.iter().filter(|tab| !has_name_in(tab, new)).collect();

    let mut diffs = Vec::new();
    for tab in new {
        let mut partner = old.iter().find(|old| old.name == tab.name);
        let mut differences = Vec::new();

        if partner.is_none() {
            partner = take_earlier_version(tab, &mut unpaired, comparison);
            differences.push(match partner {
                Some(old) => Difference::Renamed {
                    old_name: old.name.clone(),
                },
                None => Difference::Added,
            });
        }
        diffs.push(SheetDiff {
            old: partner,
            new: Some(tab),
            differences,
        });
    }

    let removed = unpaired.into_iter().map(|tab| SheetDiff {
        old: Some(tab),
        new: None,
        differences: vec![Difference::Removed],
    });
    removed.chain(diffs).collect()
}

/// Finds the sheet that has been renamed to `tab`. In the book's own past, that sheet has the same
/// id. In another file, it is the sheet that shares the most values with `tab`, provided that they
/// share more than half of the smaller sheet's values.
fn take_earlier_version<'a>(
    tab: &Tab,
    unpaired: &mut Vec<&'a Tab>,
    comparison: &Comparison,
) -> Option<&'a Tab> {
    if !comparison.pairs_renamed_sheets {
        return None;
    }
    if comparison.history.is_some() {
        let position = unpaired.iter().position(|old| old.id == tab.id)?;
        return Some(unpaired.remove(position));
    }

    let values = sample_of(tab);
    let candidates = unpaired.iter().enumerate().filter_map(|(position, old)| {
        let old_values = sample_of(old);
        let shared = old_values.intersection(&values).count();
        (2 * shared > values.len().min(old_values.len())).then_some((shared, position))
    });

    let (_, position) = candidates.max()?;
    Some(unpaired.remove(position))
}

fn sample_of(tab: &Tab) -> HashSet<Text> {
    tab.sheet
        .values()
        .take(SAMPLE_VALUES)
        .map(Value::text)
        .collect()
}
