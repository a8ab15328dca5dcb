//! `:format`, which changes how cells look.

use csscolorparser::NAMED_COLORS;

use crate::base::phrase::excerpt;
use crate::base::{Axis, Error, Range, Result, whole_number};
use crate::command::{
    Address, Args, Choices, Command, Context, Form, Opt, Parameter, ParameterKind, Reply, Word,
};
use crate::formula::Place;
use crate::numbers::number_format::check_typed_code;
use crate::sheet::{Alignment, LookChanges, Restyling, Rgb, TextFormat, Width};

const ALIGNMENTS: Choices<Alignment> = Choices(&[
    ("left", Alignment::Left),
    ("center", Alignment::Centre),
    ("right", Alignment::Right),
    ("auto", Alignment::General),
]);
const COLOUR: Parameter = Parameter::new("COLOR", ParameterKind::Colour);

const NUMBER: Opt = Opt::new(
    "--number",
    &[Parameter::other("CODE")],
    "an Excel number format, such as #,##0.00 or 0%",
);
const BOLD: Opt = Opt::flag("--bold", "make the text bold");
const ITALIC: Opt = Opt::flag("--italic", "make the text italic");
const TEXT_COLOUR: Opt = Opt::new(
    "--color",
    &[COLOUR],
    "the text's colour: a name such as red, RRGGBB, or none",
);
const FILL: Opt = Opt::new("--fill", &[COLOUR], "the background's colour, or none");
const ALIGN: Opt = Opt::new(
    "--align",
    &[Parameter::choice(&ALIGNMENTS)],
    "with auto, numbers stand on the right and texts on the left",
);
const WRAP: Opt = Opt::flag("--wrap", "break long texts into lines");
const BORDER: Opt = Opt::flag("--border", "draw thin lines around each cell or merge");
const WIDTH: Opt = Opt::new(
    "--width",
    &[Parameter::other("N|auto")],
    "the columns' width in characters; auto fits the texts in the range",
);
const HIDE: Opt = Opt::flag("--hide", "hide whole rows or columns");
const CLEAR: Opt = Opt::flag("--clear", "remove all formats, except widths and hiding");
const NO_BOLD: Opt = Opt::flag("--no-bold", "remove bold");
const NO_ITALIC: Opt = Opt::flag("--no-italic", "remove italic");
const NO_WRAP: Opt = Opt::flag("--no-wrap", "keep long texts on one line");
const NO_BORDER: Opt = Opt::flag("--no-border", "remove the borders");
const NO_HIDE: Opt = Opt::flag("--no-hide", "show hidden rows or columns again");

pub(crate) const FORMAT: Command = Command {
    name: ":format",
    forms: &[&[Parameter::RANGE]],
    options: &[
        NUMBER.under("Setting"),
        BOLD,
        ITALIC,
        TEXT_COLOUR,
        FILL,
        ALIGN,
        WRAP,
        BORDER,
        WIDTH,
        HIDE,
        CLEAR.under("Removing"),
        NO_BOLD,
        NO_ITALIC,
        NO_WRAP,
        NO_BORDER,
        NO_HIDE,
    ],
    summary: "set number formats, bold, colours, widths",
    details: ":format changes only what you name. A:C formats whole columns, and 1:2 formats \
              whole rows. A terminal does not draw borders, but saved workbooks and HTML have \
              them.",
    example: ":format A1:C1 --bold --fill gold",
    run: check_and_format,
};

fn check_and_format(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if let Some(code) = args.option(&NUMBER) {
        check_typed_code(&code.text).map_err(|error| code.blame(error))?;
    }
    format(context, args, TextFormat::MakesText)
}

pub(crate) fn format(
    context: &mut Context,
    args: &mut Args,
    text_format: TextFormat,
) -> Result<Reply> {
    let Address { sheet, range, form } = context.address(args)?;
    args.end()?;

    let mut restyling = read_restyling(context, args, text_format)?;
    let width = args.option(&WIDTH).map(read_width).transpose()?;
    let is_hidden = args.yes_or_no(&HIDE, &NO_HIDE)?;
    if restyling.is_empty() && width.is_none() && is_hidden.is_none() {
        return Err(args.missing("something to change, such as --bold or --number 0.00"));
    }

    let mut editor = context.session.editor(sheet);
    if !restyling.is_empty() {
        match form {
            Form::WholeLines(axis) => {
                editor.format_lines(axis, axis.lines_of(range), &mut restyling)?
            }
            Form::Cell | Form::Range => editor.format_range(range, &mut restyling)?,
        }
    }

    // The width comes last, because fitting it depends on the new number format.
    if let Some(characters) = width {
        editor.set_widths(range, characters)?;
    }

    match (is_hidden, form) {
        (None, _) => {}
        (Some(is_hidden), Form::WholeLines(axis)) => {
            editor.set_hidden(axis, axis.lines_of(range), is_hidden)
        }
        (Some(_), Form::Cell | Form::Range) => return Err(not_whole_lines(range)),
    }

    let target = match form {
        Form::WholeLines(axis) => describe_lines(axis, range),
        Form::Cell | Form::Range => args.naming().range(range),
    };
    let is_changed = context.session.has_uncommitted_changes();
    Ok(context.edit_feedback(Place::new(sheet, range.first), || {
        if is_changed {
            format!("Formatted {target}")
        } else {
            format!("The format of {target} has not changed")
        }
    }))
}

fn not_whole_lines(range: Range) -> Error {
    let [rows, columns] = Axis::BOTH.map(|axis| {
        format!(
            "{}:{}",
            axis.label(axis.of(range.first)),
            axis.label(axis.of(range.last))
        )
    });

    Error::new("only whole rows or columns can be hidden").with_hint(format!(
        "write {rows} for the rows, or {columns} for the columns"
    ))
}

fn describe_lines(axis: Axis, range: Range) -> String {
    let first = axis.label(axis.of(range.first));
    let last = axis.label(axis.of(range.last));

    if first == last {
        format!("{} {first}", axis.name())
    } else {
        format!("{}s {first} to {last}", axis.name())
    }
}

fn read_restyling(context: &Context, args: &Args, text_format: TextFormat) -> Result<Restyling> {
    let look = LookChanges {
        is_bold: args.yes_or_no(&BOLD, &NO_BOLD)?,
        is_italic: args.yes_or_no(&ITALIC, &NO_ITALIC)?,
        colour: args.option(&TEXT_COLOUR).map(read_colour).transpose()?,
        fill: args.option(&FILL).map(read_colour).transpose()?,
        alignment: args.option_choice(&ALIGN, &ALIGNMENTS)?,
        wraps: args.yes_or_no(&WRAP, &NO_WRAP)?,
        has_border: args.yes_or_no(&BORDER, &NO_BORDER)?,
        ..LookChanges::default()
    };
    let epoch = context.session.book().epoch();
    Ok(Restyling::new(
        args.has(&CLEAR),
        args.option_text(&NUMBER),
        look,
        text_format,
        epoch,
    ))
}

/// Returns the names of colours, which are those that web pages use.
pub(crate) fn colour_names() -> impl Iterator<Item = &'static str> + Clone {
    NAMED_COLORS
        .keys()
        .map(|name| name.as_str())
        .chain(["none"])
}

/// Returns `None` for the word none.
fn read_colour(word: &Word) -> Result<Option<Rgb>> {
    if word.text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }

    let named = NAMED_COLORS
        .get(word.text.as_ref().into())
        .copied()
        .map(Rgb);
    let digits = word.text.strip_prefix('#').unwrap_or(&word.text);
    match named.or_else(|| Rgb::parse(digits)) {
        Some(colour) => Ok(Some(colour)),
        None => Err(word
            .error(format!("{} is not a colour", excerpt(&word.text)))
            .with_hint("write a name such as red or lightblue, or six digits such as ffcc00")
            .suggesting(&word.text, colour_names())),
    }
}

/// Returns `None` for the word auto.
fn read_width(word: &Word) -> Result<Option<u8>> {
    if word.text.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }

    match whole_number(&word.text).map(u8::try_from) {
        Some(Ok(characters @ 1..=Width::MOST_CHARACTERS)) => Ok(Some(characters)),
        _ => Err(word.error(format!(
            "{} is not a width; write a number from 1 to {}, or auto",
            excerpt(&word.text),
            Width::MOST_CHARACTERS
        ))),
    }
}
