//! `:replace`, which replaces parts of texts.

use std::borrow::Cow;

use regex::{Captures, Regex};
use smallvec::smallvec;

use crate::base::phrase::{counted, excerpt, some_of};
use crate::base::template::Template;
use crate::base::{Cell, Range, Result, collation, interrupt, memory};
use crate::command::{Args, Command, Context, Opt, Parameter, Reply, Word};
use crate::formula::{Place, Reference};
use crate::sheet::{Content, Markup, NewNumbers, Sheet, Text, ValueType, check_length};

const ALL: Opt = Opt::flag("--all", "replace on every sheet");
const REGEX: Opt = Opt::flag(
    "--regex",
    "OLD is a regular expression, and $1 in NEW is its first group",
);

pub(crate) const REPLACE: Command = Command {
    name: ":replace",
    forms: &[&[
        Parameter::VALUE.called("OLD"),
        Parameter::VALUE.called("NEW"),
        Parameter::RANGE.optional(),
    ]],
    options: &[ALL, REGEX],
    summary: "replace a part of each text",
    details: "Letter case matters. Formulas, and a workbook's numbers and dates, are left alone. To \
              remove OLD, give \"\" as NEW. A text that becomes a number, such as 1,200, then \
              counts as that number.",
    example: ":replace Ltd Limited A:A",
    run: |context, args| replace(context, args, &REPLACING),
};

/// The steps of replacing. Old journals have their own.
pub(crate) struct Replacing {
    /// Prepares OLD for the search.
    pub(crate) prepare: fn(&str) -> Cow<str>,
    /// Returns a cell's new text, or `None` if the cell stays as it is.
    pub(crate) new_text: fn(&Replacement, &Sheet, Cell) -> Option<Text>,
    pub(crate) store: StoreTexts,
}

type StoreTexts = fn(&mut Context, usize, &[(Cell, Text)]) -> Result<()>;

const REPLACING: Replacing = Replacing {
    prepare: collation::composed,
    new_text,
    store: Context::store_cleaned,
};

pub(crate) enum Replacement {
    Literal { old: String, new: Template },
    Pattern { old: Regex, new: Template },
}

/// Describes the cells that have been changed.
#[derive(Default)]
struct Tally {
    count: usize,
    first: Option<Place>,
    /// The changed cells whose texts had several fonts.
    rich: Vec<Place>,
}

pub(crate) fn replace(
    context: &mut Context,
    args: &mut Args,
    replacing: &Replacing,
) -> Result<Reply> {
    let old = args.word("the text to find and its replacement")?;
    let new = args.word("a replacement, which may be \"\"")?;
    let replacement = Replacement::read(old, new, args.has(&REGEX), replacing)?;

    let range_word = args.remaining().first();
    let target = context.range_or_sheet(args)?;
    args.end()?;

    let book = context.session.book();
    let sheets = match range_word {
        Some(word) if args.has(&ALL) && Range::parse_open(&word.text, || Cell::A1).is_none() => {
            return Err(word.error("with --all, the range cannot belong to one sheet"));
        }
        _ if args.has(&ALL) => 0..book.tabs().len(),
        _ => target.sheet..target.sheet + 1,
    };

    let mut tally = Tally::default();
    for sheet in sheets {
        // An open range such as A:A ends in another row on each sheet.
        let range = match range_word {
            Some(word) => Range::parse_open(&word.text, || Cell::LAST).unwrap_or(target.range),
            None => context.session.sheet(sheet).size().range(),
        };
        let texts = new_texts(
            context,
            &replacement,
            replacing,
            Reference { sheet, range },
            &mut tally,
        )?;
        (replacing.store)(context, sheet, &texts)?;
    }

    Ok(report(context, target.sheet, &tally, &old.text))
}

/// Returns the cells that change, each with its new text.
fn new_texts(
    context: &Context,
    replacement: &Replacement,
    replacing: &Replacing,
    target: Reference,
    tally: &mut Tally,
) -> Result<Vec<(Cell, Text)>> {
    let book = context.session.book();
    let sheet = context.session.sheet(target.sheet);

    let mut texts = Vec::new();
    for cell in sheet.groups_with_a_cell_in(target.range) {
        interrupt::check()?;
        if sheet.formula_in(cell).is_some() {
            continue;
        }
        let Some(new) = (replacing.new_text)(replacement, sheet, cell) else {
            continue;
        };

        let place = Place::new(target.sheet, cell);
        check_length(&new).map_err(|error| error.within(book.address(place)))?;
        tally.add(
            place,
            matches!(
                sheet.content(cell).and_then(Content::markup),
                Some(Markup::SharedText(_) | Markup::InlineText(_))
            ),
        );
        memory::count(new.len());
        texts.push((cell, new));
    }
    Ok(texts)
}

/// Every value that is stored as a text is reached, even if it counts as a number.
fn new_text(replacement: &Replacement, sheet: &Sheet, cell: Cell) -> Option<Text> {
    let value = sheet.value(cell)?;
    if value.value_type() != ValueType::Text {
        return None;
    }

    let stored = value.stored_text();
    let old = collation::composed(&stored);
    let new = replacement.apply_to(&old);
    (new != old).then(|| new.into())
}

impl Context {
    /// Stores new texts in these cells of a sheet.
    pub(crate) fn store_cleaned(&mut self, sheet: usize, texts: &[(Cell, Text)]) -> Result<()> {
        let book = self.session.book();
        let epoch = book.epoch();
        let new_numbers = match book.provenance {
            Some(_) => NewNumbers::AreTyped,
            None => NewNumbers::KeepSpelling,
        };

        self.session
            .editor(sheet)
            .put_cleaned(texts, new_numbers, epoch)
    }
}

fn report(context: &mut Context, sheet: usize, tally: &Tally, old: &str) -> Reply {
    let book = context.session.book();

    if !tally.rich.is_empty() {
        let addresses = some_of(tally.rich.iter().map(|&place| book.address(place)), 3);
        context.notes.push(format!(
            "a changed text has one font throughout, so the mixed fonts in {addresses} are gone"
        ));
    }

    let near = tally.first.filter(|place| place.sheet == sheet);
    context.feedback_on(sheet, near.map(|place| place.cell), || match tally.count {
        0 => format!("Changed 0 cells, because no text has {}", excerpt(old)),
        count => format!("Changed {}", counted(count, "cell")),
    })
}

impl Tally {
    fn add(&mut self, place: Place, is_rich: bool) {
        self.count += 1;
        self.first.get_or_insert(place);

        if is_rich {
            self.rich.push(place);
        }
    }
}

impl Replacement {
    fn read(old: &Word, new: &Word, is_regex: bool, replacing: &Replacing) -> Result<Self> {
        if old.text.is_empty() {
            return Err(old.error("the text to find cannot be empty"));
        }

        let wanted = (replacing.prepare)(&old.text);
        if !is_regex {
            return Ok(Self::Literal {
                old: wanted.into_owned(),
                new: Template::literal(&new.text),
            });
        }

        // The library's message draws the pattern on several lines, and ends with the cause.
        let pattern = Regex::new(&wanted).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit("error: ").next().unwrap_or_default();
            old.error(format!("this is not a regular expression: {cause}"))
        })?;

        let names = Vec::from_iter(pattern.capture_names());
        let template = Template::read(&new.text, &names).map_err(|group| {
            let error = new.error(format!("the regular expression has no group for {group}"));
            error.with_hint("write a dollar sign as $$")
        })?;
        Ok(Self::Pattern {
            old: pattern,
            new: template,
        })
    }

    pub(crate) fn apply_to<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self {
            Self::Literal { old, new } if text.contains(old) => {
                let starts = text.match_indices(old).map(|(start, _)| start);
                let matches = starts.map(|start| smallvec![Some(start..start + old.len())]);
                new.replace(text, matches).into()
            }
            Self::Pattern { old, new } if old.is_match(text) => {
                let groups_of =
                    |found: Captures| found.iter().map(|group| Some(group?.range())).collect();
                new.replace(text, old.captures_iter(text).map(groups_of))
                    .into()
            }
            _ => text.into(),
        }
    }
}
