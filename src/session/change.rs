//! Every way in which the contents change. Applying a change returns its inverse.

use std::mem::replace;
use std::sync::Arc;

use super::{Book, Contents, NamedSheet};
use crate::route::Graph;
use crate::sheet::{Edit, Sheet};
use crate::walls::Grid;

pub(super) enum Change {
    /// An edit of the current sheet.
    Edit(Edit),
    /// Boxed, so that the common change stays small.
    Replace(Box<Replacement>),
}

pub(crate) enum Replacement {
    /// The current sheet's cells.
    Sheet(Sheet),
    /// The current sheet's name.
    Name(Arc<str>),
    /// Adds a sheet and switches to it.
    Insert {
        at: usize,
        sheet: NamedSheet,
    },
    /// Removes the current sheet and switches to `then`.
    Remove {
        then: usize,
    },
    Book(Book),
    Grid(Option<Arc<Grid>>),
    Graph(Option<Arc<Graph>>),
}

impl Change {
    pub(super) fn apply(self, contents: &mut Contents) -> Self {
        match self {
            Self::Edit(edit) => Self::Edit(
                contents.book.sheets[contents.book.current]
                    .sheet
                    .apply(edit),
            ),
            Self::Replace(replacement) => Self::Replace(Box::new(replacement.apply(contents))),
        }
    }

    /// Roughly the memory that this change keeps alive.
    #[inline(always)]
    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Edit(edit) => edit.heap_bytes(),
            Self::Replace(replacement) => size_of::<Replacement>() + replacement.heap_bytes(),
        }
    }
}

impl Replacement {
    fn apply(self, Contents { book, grid, graph }: &mut Contents) -> Self {
        match self {
            Self::Sheet(new) => Self::Sheet(replace(&mut book.sheets[book.current].sheet, new)),
            Self::Name(new) => Self::Name(replace(&mut book.sheets[book.current].name, new)),
            Self::Insert { at, sheet } => {
                book.sheets.insert(at, sheet);
                Self::Remove {
                    then: replace(&mut book.current, at),
                }
            }
            Self::Remove { then } => {
                let at = replace(&mut book.current, then);
                Self::Insert {
                    at,
                    sheet: book.sheets.remove(at),
                }
            }
            Self::Book(new) => Self::Book(replace(book, new)),
            Self::Grid(new) => Self::Grid(replace(grid, new)),
            Self::Graph(new) => Self::Graph(replace(graph, new)),
        }
    }

    fn heap_bytes(&self) -> usize {
        match self {
            Self::Sheet(sheet)
            | Self::Insert {
                sheet: NamedSheet { sheet, .. },
                ..
            } => sheet.heap_bytes(),
            Self::Book(book) => book
                .sheets
                .iter()
                .map(|named| named.sheet.heap_bytes())
                .sum(),
            Self::Grid(grid) => grid.as_deref().map_or(0, Grid::heap_bytes),
            Self::Graph(graph) => graph.as_deref().map_or(0, Graph::heap_bytes),
            Self::Name(name) => name.len(),
            Self::Remove { .. } => 0,
        }
    }
}
