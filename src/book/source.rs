//! Holds the workbook that a book's sheets were read from, and the moves that have happened since.

use crate::formula::{Definitions, Move};
use crate::numbers::number_format::Epoch;

/// Describes the workbook that the sheets came from, in any format. Notes use it to say what the
/// sheets lack.
pub(crate) struct Provenance {
    pub(crate) file_name: String,
}

/// An xlsx or xlsm file, into which the sheets can be saved.
pub(crate) struct Source {
    /// Holds the whole file, because the sheets hold only a part of what is in it.
    bytes: Vec<u8>,
    epoch: Epoch,
    /// Lists the moves that are still in effect, oldest first. They take a reference in the file to
    /// where it points now. The undo history cannot serve for this, because it drops its oldest
    /// steps.
    moves: Vec<Move>,
    /// Holds the names and tables as the file has them. `current` holds them after the moves.
    original: Definitions,
    current: Definitions,
}

impl Source {
    pub(crate) fn new(bytes: Vec<u8>, epoch: Epoch, definitions: Definitions) -> Self {
        Self {
            bytes,
            epoch,
            moves: Vec::new(),
            current: definitions.clone(),
            original: definitions,
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn epoch(&self) -> Epoch {
        self.epoch
    }

    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn original_definitions(&self) -> &Definitions {
        &self.original
    }

    pub(crate) fn definitions(&self) -> &Definitions {
        &self.current
    }

    pub(crate) fn push_move(&mut self, step: Move) {
        self.current.follow(&step);
        self.moves.push(step);
    }

    pub(super) fn pop_move(&mut self) -> Option<Move> {
        let last = self.moves.pop();

        self.current = self.original.clone();
        for step in &self.moves {
            self.current.follow(step);
        }
        last
    }
}
