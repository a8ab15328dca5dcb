//! Empties the shared texts that no cell uses any longer. An emptied text keeps its place in the
//! list, so the cells that cellsh passes through still find their own texts.

use std::io::Write;

use crate::base::Result;
use crate::formats::package::Package;
use crate::formats::xlsx::parts::{RowScanner, SheetSplitter, Stored};
use crate::formats::xlsx::save::job::{SheetJob, Workbook};
use crate::formats::xlsx::save::new_package::{self, StreamedPart};
use crate::formats::xml::{Patch, Scanner, Xml};
use crate::sheet::{Content, Markup};

/// Sheets of these kinds have cells too, but cellsh only copies them.
const COPIED_SHEETS: [&str; 3] = ["dialogsheet", "xlIntlMacrosheet", "xlMacrosheet"];

pub(in crate::formats::xlsx::save) struct ScrubbedTexts {
    part: String,
    /// Says for each text, by its number, whether it must be emptied.
    is_unused: Vec<bool>,
}

impl ScrubbedTexts {
    /// Returns `None` if every text is still used. The jobs must list all their changed cells.
    pub(in crate::formats::xlsx::save) fn find(
        workbook: Workbook,
        jobs: &[SheetJob],
    ) -> Result<Option<Self>> {
        let Some(part) = workbook.outline.strings_part(workbook.package) else {
            return Ok(None);
        };

        let texts = workbook.shared.strings.iter();
        let mut is_unused: Vec<bool> = texts.map(|shared| !shared.text.is_empty()).collect();
        let in_jobs = jobs.iter().flat_map(used_by);
        for number in in_jobs.chain(used_by_copied_sheets(workbook)?) {
            if let Some(is_unused) = is_unused.get_mut(number as usize) {
                *is_unused = false;
            }
        }

        Ok(is_unused
            .contains(&true)
            .then_some(Self { part, is_unused }))
    }
}

/// A changed cell has its text written into it, unless that text has several fonts.
fn used_by<'a>(job: &'a SheetJob) -> impl Iterator<Item = u32> + 'a {
    let changed = &job.changes.cells;

    let passed_through = job.before.shared_texts.iter().filter_map(|&(old, number)| {
        let cell = job.lines.target(old)?;
        (!changed.contains(&cell)).then_some(number)
    });
    let rich = changed.iter().filter_map(|&cell| {
        match job
            .tab
            .sheet
            .saved_content(cell)
            .and_then(Content::markup)?
        {
            Markup::SharedText(number) => Some(*number),
            _ => None,
        }
    });
    passed_through.chain(rich)
}

fn used_by_copied_sheets(workbook: Workbook) -> Result<Vec<u32>> {
    let mut used = Vec::new();

    for link in &workbook.outline.links {
        if !COPIED_SHEETS.contains(&link.kind.as_str()) || !workbook.package.has(&link.part) {
            continue;
        }

        let piece = SheetSplitter::default().split(workbook.package.text(&link.part)?)?;
        let mut scanner = RowScanner::new(&piece.rows, 0);
        while scanner.next_row()?.is_some() {
            while let Some(element) = scanner.next_cell()? {
                if let Stored::Shared(number, _) = element.stored(&workbook.shared.strings)? {
                    used.push(number);
                }
            }
        }
    }
    Ok(used)
}

impl StreamedPart for ScrubbedTexts {
    fn name(&self) -> &str {
        &self.part
    }

    fn write(&self, source: &Package, out: &mut dyn Write) -> Result<()> {
        let mut is_unused = self.is_unused.iter();

        source.stream(&self.part, "si", |chunk| {
            let mut scanner = Scanner::new(&chunk);
            let mut patch = Patch::new(&chunk);

            while let Some(xml) = scanner.next_chosen()? {
                if let Xml::Open("si", tag) = xml
                    && is_unused.next() == Some(&true)
                {
                    scanner.rest_of_element()?;
                    let prefix = tag.prefix();
                    patch.replace(
                        scanner.since(tag),
                        format!("<{prefix}si><{prefix}t/></{prefix}si>"),
                    );
                }
            }
            new_package::write_as_utf8(&patch.finish(), out)
        })
    }
}
