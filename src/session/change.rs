//! Lists every way in which a document changes. Applying a change returns its inverse.

use std::mem;
use std::sync::Arc;

use crate::book::{Book, Document, Edition, Loaded, SheetId, Source, Tab};
use crate::formula::Move;
use crate::route::{Graph, GraphEdit};
use crate::sheet::{Edit, Text};
use crate::walls::{Flips, Grid};

/// The large variants are boxed, because one command can make millions of `Edit` changes.
pub(crate) enum Change {
    Edit(SheetId, Edit),
    /// Adds a move to the source's list of moves. `None` takes the last move off that list.
    RecordMove(Option<Box<Move>>),
    RenameSheet(SheetId, Text),
    InsertSheet {
        position: usize,
        tab: Box<Tab>,
    },
    RemoveSheet(SheetId),
    ReplaceSource(Option<Box<Source>>),
    ReplaceBook(Box<Book>),
    ReplaceGrid(Option<Box<Loaded<Grid>>>),
    ReplaceGraph(Option<Box<Loaded<Graph>>>),
    /// This variant and the next also hold the edition that the grid or the graph has afterwards.
    EditGrid(Box<Flips>, Edition),
    EditGraph(Box<GraphEdit>, Edition),
}

impl Change {
    pub(super) fn apply(self, document: &mut Document) -> Self {
        let book = &mut document.book;

        match self {
            Self::Edit(id, edit) => Self::Edit(id, book.tab_mut(id).sheet.apply(edit)),
            Self::RecordMove(step) => Self::RecordMove(record_move(book, step)),
            Self::RenameSheet(id, name) => Self::RenameSheet(id, book.rename(id, name)),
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
            Self::ReplaceSource(source) => Self::ReplaceSource(
                book.replace_source(source.map(|source| *source))
                    .map(Box::new),
            ),
            Self::ReplaceBook(mut other) => {
                mem::swap(book, &mut other);
                Self::ReplaceBook(other)
            }
            Self::ReplaceGrid(grid) => Self::ReplaceGrid(replace(&mut document.grid, grid)),
            Self::ReplaceGraph(graph) => Self::ReplaceGraph(replace(&mut document.graph, graph)),
            Self::EditGrid(flips, mut edition) => {
                revise(&mut document.grid, &mut edition).flip(&flips);
                Self::EditGrid(flips, edition)
            }
            Self::EditGraph(edit, mut edition) => {
                let inverse = revise(&mut document.graph, &mut edition).apply(*edit);
                Self::EditGraph(Box::new(inverse), edition)
            }
        }
    }

    pub(super) fn is_of_grid_or_graph(&self) -> bool {
        matches!(
            self,
            Self::ReplaceGrid(_) | Self::ReplaceGraph(_) | Self::EditGrid(..) | Self::EditGraph(..)
        )
    }

    /// Estimates the memory that the change takes, including everything that it keeps alive.
    pub(super) fn bytes(&self) -> usize {
        let kept_alive = match self {
            Self::Edit(_, edit) => edit.heap_bytes(),
            Self::RenameSheet(_, name) => name.len(),
            Self::InsertSheet { tab, .. } => tab.sheet.heap_bytes(),
            Self::ReplaceSource(Some(source)) => source.bytes().len(),
            Self::ReplaceBook(book) => book.heap_bytes(),
            Self::ReplaceGrid(Some(grid)) => grid.current.heap_bytes(),
            Self::ReplaceGraph(Some(graph)) => graph.current.heap_bytes(),
            Self::EditGrid(flips, _) => flips.heap_bytes(),
            Self::EditGraph(edit, _) => edit.heap_bytes(),
            _ => 0,
        };
        size_of::<Self>() + kept_alive
    }
}

fn replace<T>(slot: &mut Option<T>, new: Option<Box<T>>) -> Option<Box<T>> {
    mem::replace(slot, new.map(|new| *new)).map(Box::new)
}

/// Swaps the two editions, and returns the grid or the graph for editing.
fn revise<'a, T: Clone>(loaded: &'a mut Option<Loaded<T>>, edition: &mut Edition) -> &'a mut T {
    let loaded = loaded
        .as_mut()
        .expect("an edit only applies to what is loaded");

    mem::swap(&mut loaded.edition, edition);
    Arc::make_mut(&mut loaded.current)
}

/// Returns the move that was taken off the list, if there was one.
fn record_move(book: &mut Book, step: Option<Box<Move>>) -> Option<Box<Move>> {
    match step {
        Some(step) => {
            book.push_move(*step);
            None
        }
        None => book.pop_move().map(Box::new),
    }
}
