//! Applies the effects of a recorded step to a snapshot.

use std::sync::Arc;

use crate::base::lines::NumberedLine;
use crate::base::phrase::excerpt;
use crate::base::{Range, Renumbering, Result, ShiftKind, Size, bail, interrupt};
use crate::book::{Book, Document, SheetId};
use crate::formats::Input;
use crate::formats::cells::read::{Snapshot, node};
use crate::formats::cells::sheet_reader::SheetReader;
use crate::formats::cells::{Tokens, source};
use crate::route::{Decimal, Edge, GraphEdit};
use crate::sheet::Sheet;

/// A new sheet only has this name until the `edit` line that follows.
const NEW_SHEET: &str = "Recovered";

/// Applies the lines of one step. The lines after a damaged line are left out, because they may
/// belong to a sheet that the damaged line names.
pub(crate) fn apply_effects(
    snapshot: &mut Snapshot,
    input: &Input,
    lines: &[NumberedLine],
) -> Result<()> {
    let mut step = Step {
        document: &mut snapshot.document,
        reader: SheetReader::new(snapshot.version),
        edited: None,
    };

    for line in lines {
        interrupt::check()?;
        step.apply(line.text)
            .map_err(|error| input.blame_line(line.number, error))?;
    }
    Ok(())
}

struct Step<'a> {
    document: &'a mut Document,
    reader: SheetReader,
    /// The sheet that the last `edit` line has named.
    edited: Option<SheetId>,
}

impl Step<'_> {
    fn apply(&mut self, line: &str) -> Result<()> {
        let mut tokens = Tokens::new(line);
        let book = &mut self.document.book;

        match tokens.word() {
            None => {}
            Some("add-sheet") => {
                let position = position(&mut tokens, book.tabs().len() + 1)?;
                let tab = book.new_tab(NEW_SHEET, Sheet::new(Size::ONE_CELL));
                book.insert(position, tab);
            }
            Some("remove-sheet") if book.tabs().len() > 1 => {
                self.edited = None;
                book.remove(position(&mut tokens, book.tabs().len())?);
            }
            Some("edit") => self.edited = Some(start_editing(&mut tokens, book)?),
            Some("move") => source::read_move(&mut tokens, book)?,
            Some("build") => edit_grid(&mut tokens, self.document, true)?,
            Some("break") => edit_grid(&mut tokens, self.document, false)?,
            Some("edge") => edit_graph(&mut tokens, self.document)?,
            Some(word) => self.edit_sheet(word, &mut tokens)?,
        }
        tokens.end()
    }

    fn edit_sheet(&mut self, word: &str, tokens: &mut Tokens) -> Result<()> {
        let Some(id) = self.edited else {
            bail!("expected an edit line");
        };
        let sheet = &mut self.document.book.tab_mut(id).sheet;

        match word {
            "insert" => {
                let shift = source::read_shift(ShiftKind::Insert, tokens)?;
                sheet.builder().renumber(Renumbering::Shift(shift))?;
            }
            "delete" => {
                let shift = source::read_shift(ShiftKind::Delete, tokens)?;
                sheet.builder().renumber(Renumbering::Shift(shift))?;
            }
            "remove-rows" => {
                let rows = source::read_rows(tokens)?;
                sheet.builder().renumber(Renumbering::Remove(rows))?;
            }
            "clear" => {
                while let Some(range) = next_range(tokens)? {
                    sheet.builder().forget_cells(range)?;
                }
            }
            "size" => {
                let size = tokens.word().unwrap_or_default().parse()?;
                sheet.builder().resize(size)?;
            }
            "clear-rules" => sheet.builder().set_rules(Vec::new()),
            "clear-lines" => sheet.builder().forget_lines(),
            _ => self.reader.read_line(word, tokens, sheet)?,
        }
        Ok(())
    }
}

/// Reads a sheet's number, which may be at most `last`.
fn position(tokens: &mut Tokens, last: usize) -> Result<usize> {
    let number: usize = tokens.number("a sheet's number")?;
    if !(1..=last).contains(&number) {
        bail!("there is no sheet {number}");
    }
    Ok(number - 1)
}

/// Finds the sheet that an `edit` line means, and gives the sheet the name in that line.
fn start_editing(tokens: &mut Tokens, book: &mut Book) -> Result<SheetId> {
    let tab = &book.tabs()[position(tokens, book.tabs().len())?];
    let id = tab.id;

    let name = tokens.text("the sheet's name")?;
    if tab.name != name {
        book.rename(id, name.into());
    }
    Ok(id)
}

fn next_range(tokens: &mut Tokens) -> Result<Option<Range>> {
    let Some(written) = tokens.word() else {
        return Ok(None);
    };

    match Range::parse(written) {
        Some(range) if range.first.row > 0 => Ok(Some(range)),
        _ => bail!("{} is not a cell or a range", excerpt(written)),
    }
}

fn edit_grid(tokens: &mut Tokens, document: &mut Document, is_wall: bool) -> Result<()> {
    let Some(loaded) = &mut document.grid else {
        bail!("the journal has no grid");
    };
    let grid = Arc::make_mut(&mut loaded.current);

    while let Some(range) = next_range(tokens)? {
        if !grid.range().contains_range(range) {
            bail!("{range} is outside the grid");
        }
        grid.flip(&grid.flips_to_make(range, is_wall));
    }
    Ok(())
}

fn edit_graph(tokens: &mut Tokens, document: &mut Document) -> Result<()> {
    let Some(loaded) = &mut document.graph else {
        bail!("the journal has no graph");
    };
    let graph = Arc::make_mut(&mut loaded.current);

    let nodes = graph.nodes();
    let from = node(tokens, nodes.len())?;
    let to = node(tokens, nodes.len())?;

    let edit = if tokens.take("none") {
        GraphEdit::Set(Edge {
            from,
            to,
            weight: None,
        })
    } else {
        let weight = Decimal::parse(tokens.word().unwrap_or_default())?;
        graph.edit_to_set(&nodes.name(from), &nodes.name(to), weight)?
    };
    graph.apply(edit);
    Ok(())
}
