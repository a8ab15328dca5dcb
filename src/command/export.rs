//! `:export`, for other programs.

use super::words::Word;
use super::{Args, Command, Context, FORCE, Opt, Reply};
use crate::base::Result;
use crate::formats::extension;
use crate::formats::table::{self, ExportFormat as Target, FlatOptions, MergedValue, Values};

const NAMES: &str = "xlsx|html|csv|tsv|md|json";
const ALL: [Target; 6] = [
    Target::Xlsx,
    Target::Html,
    Target::Csv,
    Target::Tsv,
    Target::Markdown,
    Target::Json,
];
const FORMAT: Opt = Opt::new("--format", NAMES, "the format, instead of the extension's");
const RANGE: Opt = Opt::new("--range", "RANGE", "only this part of the sheet");
const MERGED: Opt = Opt::new(
    "--merged",
    "repeat|first",
    "write a group's value in every member (default), or the first alone",
);
const HEADER_ROWS: Opt = Opt::new(
    "--header-rows",
    "N",
    "fold the first N rows into one header",
);
const VALUES: Opt = Opt::new("--values", "shown|raw", "write 12.5% (default), or 0.125");
const BOM: Opt = Opt::new("--bom", "", "start with a byte order mark, for Excel");
const ALLOW_FORMULAS: Opt = Opt::new(
    "--allow-formulas",
    "",
    "put no ' before values such as =1+1",
);
const FLAT_ONLY: [Opt; 6] = [RANGE, MERGED, HEADER_ROWS, VALUES, BOM, ALLOW_FORMULAS];

pub(super) const COMMANDS: &[Command] = &[Command {
    name: ":export",
    forms: &["FILE"],
    options: &[
        FORMAT,
        FORCE,
        RANGE,
        MERGED,
        HEADER_ROWS,
        VALUES,
        BOM,
        ALLOW_FORMULAS,
    ],
    summary: "write xlsx, HTML, CSV, TSV, md or JSON",
    details: "xlsx, html and json hold every sheet with its merges. csv, tsv and md hold this sheet, and \
              take the options from --range on. - is standard output.",
    example: ":export tidy.csv --header-rows 2",
    run: export,
}];

fn export(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a file")?;
    args.end()?;
    let path = file.path();
    let unknown = || {
        file.error("the format is not clear from the name")
            .with_hint(format_args!(
                "add --format {}, or :save a .cells file",
                NAMES
            ))
    };
    let target = args
        .chosen(&FORMAT, &ALL)?
        .or_else(|| {
            let extension = extension(&path);
            let name = match &*extension {
                "htm" => "html",
                "markdown" => "md",
                other => other,
            };
            NAMES
                .split('|')
                .position(|known| known == name)
                .map(|at| ALL[at])
        })
        .ok_or_else(unknown)?;
    if !target.is_flat() {
        args.none_of(&FLAT_ONLY, "to csv, tsv and md")?;
    }
    let options = FlatOptions {
        range: args
            .option(&RANGE)
            .map(|range| range.range(context.size()))
            .transpose()?,
        merged: args
            .chosen(&MERGED, &[MergedValue::Repeat, MergedValue::First])?
            .unwrap_or(MergedValue::Repeat),
        header_rows: args.option(&HEADER_ROWS).map_or(Ok(0), Word::number)? as usize,
        values: args
            .chosen(&VALUES, &[Values::Shown, Values::Raw])?
            .unwrap_or(Values::Shown),
        byte_order_mark: args.has(&BOM),
        allow_formulas: args.has(&ALLOW_FORMULAS),
    };
    if file.text == "-" {
        if target == Target::Xlsx && context.screen.is_some() {
            return Err(file.error("xlsx is not text, so it cannot go to a terminal"));
        }
        return Ok(Reply::plain(move |session, out, notes| {
            table::write(session.book(), target, &options, out, notes)
        }));
    }
    let write = |out: &mut dyn std::io::Write| {
        table::write(
            context.session.book(),
            target,
            &options,
            out,
            &mut context.notes,
        )
    };
    context
        .own_files
        .write(&path, args.has(&FORCE), write)
        .map_err(|error| error.at(file.span()))?;
    context.said(|| format!("Exported {}", path.display()))
}
