//! Reads the heights and the styles that inserted rows take from their models. A model may come
//! after the new row, so the models are read before any row is written.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::job::SheetJob;
use crate::base::Result;
use crate::formats::package::Package;
use crate::formats::xlsx::parts::{RowScanner, SheetSplitter, is_zero};
use crate::formats::xml::Tag;

/// An inserted row does not take these attributes from its model.
const OWN_ATTRIBUTES: [&str; 4] = ["r", "spans", "hidden", "collapsed"];

/// Holds the attributes of each model as XML, by the model's number in the source.
pub(super) type RowLooks = HashMap<u32, String>;

pub(super) fn read(job: &SheetJob, package: &Package) -> Result<RowLooks> {
    let last_rows = &job.before.last_rows;
    let last_row = last_rows.last().copied().unwrap_or(0);
    let models = job.lines.rows.inserted().map(|(_, model)| model);
    let models: BTreeSet<u32> = models.filter(|&model| model <= last_row).collect();

    let mut looks = RowLooks::default();
    let Some(&last_model) = models.last() else {
        return Ok(looks);
    };

    package.in_chunks(&job.part, "row", |chunks| {
        let mut splitter = SheetSplitter::default();
        let mut row_before = 0;

        for (chunk, &last_row) in chunks.zip(last_rows) {
            let rows = splitter.split(chunk?)?.rows;
            let next_model = models.range(row_before + 1..).next();

            if next_model.is_some_and(|&model| model <= last_row) {
                read_models(RowScanner::new(&rows, row_before), &models, &mut looks)?;
            }
            if last_row >= last_model {
                break;
            }
            row_before = last_row;
        }
        Ok(())
    })?;
    Ok(looks)
}

fn read_models(
    mut scanner: RowScanner,
    models: &BTreeSet<u32>,
    looks: &mut RowLooks,
) -> Result<()> {
    while let Some(row) = scanner.next_row()? {
        if models.contains(&scanner.place.row) {
            looks.insert(scanner.place.row, inherited_attributes(row));
        }
        while scanner.next_cell()?.is_some() {}
    }
    Ok(())
}

/// An attribute with a prefix is left out, because the model itself may declare that prefix.
fn inherited_attributes(row: Tag) -> String {
    let mut inherited = String::new();
    let is_flat = is_zero(row, "ht");

    for attribute in row.attributes() {
        let name = attribute.key.0;
        let is_hiding = is_flat && matches!(name, "ht" | "customHeight");
        if !OWN_ATTRIBUTES.contains(&name) && !is_hiding && !name.contains(':') {
            inherited += &format!(" {name}=\"{}\"", attribute.value);
        }
    }
    inherited
}
