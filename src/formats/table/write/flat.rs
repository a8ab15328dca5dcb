//! One sheet as rows of fields, without merges: CSV, TSV and Markdown.

use std::io::Write;

use foldhash::HashSet;

use crate::base::phrase::{counted, excerpt};
use crate::base::progress;
use crate::base::{Error, Result, bail};
use crate::formats::Notes;
use crate::formats::table::numbers;
use crate::sheet::shown::Value;
use crate::sheet::{Cell, GroupId, Range, Sheet};

#[derive(Default)]
pub(crate) struct FlatOptions {
    /// `None` is from A1 to the last used cell.
    pub(crate) range: Option<Range>,
    /// Whether only the first member of a group gets its value.
    pub(crate) first_only: bool,
    pub(crate) header_rows: usize,
    pub(crate) raw_values: bool,
    pub(crate) byte_order_mark: bool,
    pub(crate) allow_formulas: bool,
}

pub(super) fn write_delimited(
    sheet: &Sheet,
    delimiter: u8,
    options: &FlatOptions,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    write_mark(options, out)?;
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(out);
    let mut guarded = Tally::default();
    for_each_row(sheet, options, notes, |mut fields| {
        for field in fields
            .iter_mut()
            .filter(|field| !options.allow_formulas && would_run(field))
        {
            guarded.add(|| excerpt(field));
            field.insert(0, '\'');
        }
        writer
            .write_record(fields)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error.into(),
                other => Error::new(format_args!("{other:?}")),
            })
    })?;
    if let Tally {
        count,
        example: Some(example),
    } = guarded
    {
        let values = counted(count, "value");
        let done = format!("put ' before {values} that a spreadsheet would run, such as {example}");
        notes.push(format!("{done} (--allow-formulas does not)"));
    }
    Ok(writer.flush()?)
}

pub(super) fn write_markdown(
    sheet: &Sheet,
    options: &FlatOptions,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<()> {
    write_mark(options, out)?;
    let mut is_header = true;
    for_each_row(sheet, options, notes, |fields| {
        fields
            .iter()
            .try_for_each(|field| write!(out, "| {} ", markdown(field)))?;
        writeln!(out, "|")?;
        if std::mem::take(&mut is_header) {
            writeln!(out, "{}|", "| --- ".repeat(fields.len()))?;
        }
        Ok(())
    })
}

fn write_mark(options: &FlatOptions, out: &mut dyn Write) -> Result<()> {
    Ok(out.write_all(if options.byte_order_mark {
        "\u{feff}".as_bytes()
    } else {
        b""
    })?)
}

/// Whether a spreadsheet program would take this field for a formula.
fn would_run(field: &str) -> bool {
    let is_number = |unsigned: &str| {
        let digits = unsigned
            .trim_matches(['%', '$', '€', '£', '¥', '₩', ' ', '\u{a0}'])
            .replace([',', '.'], "");
        digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok()
    };
    match field.strip_prefix(['+', '-']) {
        Some(unsigned) => !unsigned.is_empty() && !is_number(unsigned),
        None => field.starts_with(['=', '@', '\t', '\r']),
    }
}

fn markdown(field: &str) -> String {
    let mut escaped = String::new();
    for character in field.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\r' => escaped += "<br>",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// How often something happened, and the first case.
#[derive(Default)]
struct Tally {
    count: usize,
    example: Option<String>,
}

impl Tally {
    fn add(&mut self, example: impl FnOnce() -> String) {
        self.count += 1;
        self.example.get_or_insert_with(example);
    }
}

fn for_each_row(
    sheet: &Sheet,
    options: &FlatOptions,
    notes: &mut Notes,
    mut write: impl FnMut(Vec<String>) -> Result<()>,
) -> Result<()> {
    let Some(range) = options.range.or_else(|| sheet.used_range()) else {
        return Ok(());
    };
    if options.header_rows > range.height() {
        bail!(
            "--header-rows {} is more than the {} to export",
            options.header_rows,
            counted(range.height(), "row")
        );
    }
    let mut fields = Fields {
        sheet,
        options,
        written: HashSet::default(),
        rounded: Tally::default(),
    };
    if options.header_rows > 0 {
        let header = |column| {
            fields.folded(
                range
                    .rows()
                    .take(options.header_rows)
                    .map(|row| Cell::new(row, column)),
            )
        };
        write(range.columns().map(header).collect())?;
    }
    for (done, row) in range.rows().enumerate().skip(options.header_rows) {
        progress::report(done, range.height())?;
        write(
            range
                .columns()
                .map(|column| fields.body(Cell::new(row, column)))
                .collect(),
        )?;
    }
    if let Tally {
        count,
        example: Some(example),
    } = fields.rounded
    {
        notes.push(format!(
            "wrote {} rounded as shown, such as {example}; --values raw keeps every digit",
            counted(count, "number")
        ));
    }
    Ok(())
}

struct Fields<'a> {
    sheet: &'a Sheet,
    options: &'a FlatOptions,
    written: HashSet<GroupId>,
    rounded: Tally,
}

impl Fields<'_> {
    /// The cells' texts as one, without the empty and the repeated.
    fn folded(&mut self, cells: impl Iterator<Item = Cell>) -> String {
        let mut parts = Vec::new();
        for cell in cells {
            let part = self.text(cell);
            if !part.is_empty() && !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts.join("/")
    }

    fn body(&mut self, cell: Cell) -> String {
        let is_repeat = self.options.first_only
            && self
                .sheet
                .group_id(cell)
                .is_some_and(|group| !self.written.insert(group));
        if is_repeat {
            String::new()
        } else {
            self.text(cell)
        }
    }

    fn text(&mut self, cell: Cell) -> String {
        let Some(Value { text, typed }) = self.sheet.shown(cell) else {
            return String::new();
        };
        match typed {
            Some(typed) if self.options.raw_values => return numbers::raw(&text, &typed),
            Some(typed) if numbers::is_rounded(&text, &typed) => self
                .rounded
                .add(|| format!("{text} for {} in {cell}", numbers::general(typed.number))),
            _ => {}
        }
        text.to_string()
    }
}
