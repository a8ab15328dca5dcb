//! Exports. In every format, users' text stays text.

mod flat;
mod html;
mod json;
mod xlsx;

use std::io::Write;

pub(crate) use flat::FlatOptions;

use crate::base::Result;
use crate::base::phrase::counted;
use crate::book::Book;
use crate::formats::Notes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Xlsx,
    Html,
    Csv,
    Tsv,
    Markdown,
    Json,
}

impl Target {
    /// In the order of [`Self::ALL`].
    pub(crate) const NAMES: &str = "xlsx|html|csv|tsv|md|json";
    pub(crate) const ALL: [Self; 6] = [
        Self::Xlsx,
        Self::Html,
        Self::Csv,
        Self::Tsv,
        Self::Markdown,
        Self::Json,
    ];

    pub(crate) fn of_extension(extension: &str) -> Option<Self> {
        let name = match extension {
            "htm" => "html",
            "markdown" => "md",
            other => other,
        };
        Self::NAMES
            .split('|')
            .zip(Self::ALL)
            .find_map(|(known, target)| (known == name).then_some(target))
    }

    /// Whether it holds one sheet and no merges, and so takes [`FlatOptions`].
    pub(crate) fn is_flat(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Markdown)
    }
}

pub(crate) fn write(
    book: &Book,
    target: Target,
    options: &FlatOptions,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    let current = book.current();
    match target {
        Target::Xlsx => xlsx::write(book, out, notes),
        Target::Html => html::write(book, out),
        Target::Json => json::write(book, out),
        Target::Csv => flat::write_delimited(&current.sheet, b',', options, out, notes),
        Target::Tsv => flat::write_delimited(&current.sheet, b'\t', options, out, notes),
        Target::Markdown => flat::write_markdown(&current.sheet, options, out, notes),
    }?;
    if target.is_flat() && book.tabs().len() > 1 {
        notes.push(format!(
            "exported only {}, not the {}",
            current.name,
            counted(book.tabs().len() - 1, "other sheet")
        ));
    }
    notes.extend(book.source.iter().map(|source| {
        format!(
            "the export does not carry the {}styles of {}",
            if source.has_formulas() {
                "formulas (only their results) or the "
            } else {
                ""
            },
            source.file_name()
        )
    }));
    Ok(())
}
