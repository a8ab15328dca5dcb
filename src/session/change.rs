//! Every way in which a document changes. Applying a change returns its inverse.

use std::mem;
use std::sync::Arc;

use crate::book::{Book, Document, SheetId, Tab};
use crate::formula::Move;
use crate::route::Graph;
use crate::sheet::{Edit, Text};
use crate::walls::Grid;

/// The large ones are boxed, because one command can make millions of the first.
pub(crate) enum Change {
    Edit(SheetId, Edit),
    /// Adds a move to the source's record, or with `None` takes the last one off.
    RecordMove(Option<Box<Move>>),
    RenameSheet(SheetId, Text),
    InsertSheet {
        position: usize,
        tab: Box<Tab>,
    },
    RemoveSheet(SheetId),
    ReplaceBook(Box<Book>),
    ReplaceGrid(Option<Arc<Grid>>),
    ReplaceGraph(Option<Arc<Graph>>),
}

impl Change {
    pub(super) fn apply(self, document: &mut Document) -> Self {
        let book = &mut document.book;

        match self {
            Self::Edit(id, edit) => Self::Edit(id, book.tab_mut(id).sheet.apply(edit)),
            Self::RecordMove(step) => Self::RecordMove(record_move(book, step)),
            Self::RenameSheet(id, name) => {
                Self::RenameSheet(id, mem::replace(&mut book.tab_mut(id).name, name))
            }
            Self::InsertSheet { position, tab } => {
                let id = tab.id;
                book.insert(position, *tab);
                Self::RemoveSheet(id)
            }
            Self::RemoveSheet(id) => {
                let position = book.position_of(id);
                let tab = Box::new(book.remove(position));
                Self::InsertSheet { position, tab }
            }
            Self::ReplaceBook(mut other) => {
                mem::swap(book, &mut other);
                Self::ReplaceBook(other)
            }
            Self::ReplaceGrid(grid) => Self::ReplaceGrid(mem::replace(&mut document.grid, grid)),
            Self::ReplaceGraph(graph) => {
                Self::ReplaceGraph(mem::replace(&mut document.graph, graph))
            }
        }
    }

    /// Roughly the memory that it takes, with all that it keeps alive.
    pub(super) fn bytes(&self) -> usize {
        let kept_alive = match self {
            Self::Edit(_, edit) => edit.heap_bytes(),
            Self::RenameSheet(_, name) => name.len(),
            Self::InsertSheet { tab, .. } => tab.sheet.heap_bytes(),
            Self::ReplaceBook(book) => book.heap_bytes(),
            Self::ReplaceGrid(Some(grid)) => grid.heap_bytes(),
            Self::ReplaceGraph(Some(graph)) => graph.heap_bytes(),
            _ => 0,
        };
        size_of::<Self>() + kept_alive
    }
}

/// Returns the move that it took off, if any.
fn record_move(book: &mut Book, step: Option<Box<Move>>) -> Option<Box<Move>> {
    book.forget_dependencies();
    let source = book.source.as_mut()?;

    match step {
        Some(step) => {
            source.push_move(*step);
            None
        }
        None => source.pop_move().map(Box::new),
    }
}
