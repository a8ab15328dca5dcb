//! The sheets of one workbook, and the file that they came from.

mod annotations;
mod choices;
pub(crate) mod diff;
mod footprint;
mod formula_links;
mod loaded;
mod names;
mod recalculation;
mod row_results;
mod series;
mod sheet_index;
pub(crate) mod soundness;
mod source;
mod text_file;

use std::path::PathBuf;
use std::sync::LazyLock;

use foldhash::HashMap;

pub(crate) use annotations::{moved_rules, redirected_links};
pub(crate) use footprint::{Footprint, SheetFootprint, SheetListChange};
pub(crate) use loaded::{Edition, Loaded};
pub(crate) use recalculation::NOT_REPRODUCED;
pub(crate) use source::{Provenance, Source};
pub(crate) use text_file::{Dialect, TextFile};

use recalculation::Dependencies;
use sheet_index::SheetIndex;

use crate::base::phrase::excerpt;
use crate::base::{Result, Size, Stamp, bail};
use crate::formula::{Definitions, Move, Place, Reference, Scope};
use crate::numbers::number_format::Epoch;
use crate::route::Graph;
use crate::sheet::{Formula, Sheet, Text};
use crate::walls::Grid;

/// Holds everything that a `.cells` file can hold.
pub(crate) struct Document {
    pub(crate) book: Book,
    pub(crate) grid: Option<Loaded<Grid>>,
    pub(crate) graph: Option<Loaded<Graph>>,
}

/// Identifies a sheet. The id stays the same when the sheet is renamed, or deleted and brought
/// back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SheetId(u32);

/// A sheet together with what its book knows about it.
#[derive(Clone)]
pub(crate) struct Tab {
    pub(crate) id: SheetId,
    pub(crate) name: Text,
    pub(crate) sheet: Sheet,
    pub(crate) is_hidden: bool,
    pub(crate) is_protected: bool,
}

/// A list of sheets with distinct names. It has at least one sheet once a reader has finished with
/// it.
#[derive(Default)]
pub(crate) struct Book {
    tabs: Vec<Tab>,
    index: SheetIndex,
    current_position: usize,
    ids_given: u32,
    /// The file that these sheets came from or last went to, if `:save` can write it.
    pub(crate) home: Option<PathBuf>,
    pub(crate) file_versions: FileVersions,
    pub(crate) baseline: Baseline,
    /// The name of the file that the sheets were opened from, whatever its format.
    pub(crate) file_name: Option<String>,
    /// True if the sheets came from a file of which only values are read, such as a CSV file.
    pub(crate) has_only_values: bool,
    pub(crate) provenance: Option<Provenance>,
    pub(crate) source: Option<Source>,
    pub(crate) text_file: Option<TextFile>,
    /// False until the first formula is stored. While it is false, edits skip recalculation.
    pub(crate) may_have_formulas: bool,
    /// True if the sheets came with results of formulas that cellsh has not read.
    pub(crate) has_unread_formulas: bool,
    dependencies: Option<Dependencies>,
}

/// Holds the version of each file that the sheets were read from or written to. A key is an
/// absolute path without symbolic links.
pub(crate) type FileVersions = HashMap<PathBuf, Stamp>;

/// Describes the sheets as they were opened or last saved.
#[derive(Default)]
pub(crate) struct Baseline {
    /// The revision at which the sheets were in that state.
    pub(crate) revision: u64,
    /// True if the sheets were recovered, or came from standard input.
    pub(crate) is_in_no_file: bool,
    /// The copy is only made when the history is about to lose that revision.
    pub(crate) copy: Option<Vec<Tab>>,
}

impl Document {
    /// Returns a document with one empty sheet.
    pub(crate) fn blank(size: Size) -> Self {
        let mut book = Book::default();
        book.push("Sheet1", Sheet::new(size));
        Self::from(book)
    }

    pub(crate) fn has_unsaved_grid(&self) -> bool {
        self.grid.as_ref().is_some_and(Loaded::is_unsaved)
    }

    pub(crate) fn has_unsaved_graph(&self) -> bool {
        self.graph.as_ref().is_some_and(Loaded::is_unsaved)
    }
}

impl From<Book> for Document {
    fn from(book: Book) -> Self {
        Self {
            book,
            grid: None,
            graph: None,
        }
    }
}

impl Book {
    pub(crate) fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    pub(crate) fn into_tabs(self) -> Vec<Tab> {
        self.tabs
    }

    pub(crate) fn sheet(&self, position: usize) -> &Sheet {
        &self.tabs[position].sheet
    }

    /// Returns the sheet that the user is on.
    pub(crate) fn current(&self) -> &Tab {
        &self.tabs[self.current_position]
    }

    pub(crate) fn current_position(&self) -> usize {
        self.current_position
    }

    /// A position past the end means the last sheet.
    pub(crate) fn switch_to(&mut self, position: usize) {
        self.current_position = position.min(self.tabs.len() - 1);
    }

    pub(crate) fn position_named(&self, name: &str) -> Option<usize> {
        // The index ignores letter case, so the sheet with this exact name may come later.
        let first = self.position_referred_to(name)?;
        (first..self.tabs.len()).find(|&position| self.tabs[position].name == name)
    }

    /// Returns the position of the sheet that a formula means by this name. Letter case does not
    /// matter.
    pub(crate) fn position_referred_to(&self, name: &str) -> Option<usize> {
        self.index.names.position(name)
    }

    /// Returns whether a formula or a part of the source may refer to the book's cells.
    pub(crate) fn has_references(&self) -> bool {
        self.may_have_formulas || self.source.is_some()
    }

    /// Returns whether typed text becomes numbers and dates, as in a spreadsheet. That is so in a
    /// workbook, and in any book with formulas.
    pub(crate) fn types_values(&self) -> bool {
        self.provenance.is_some() || self.may_have_formulas
    }

    /// Starts to watch the values of a book that has just been read, if it has results of formulas
    /// that cellsh has not read.
    pub(crate) fn watch_inputs(&mut self) {
        // One formula may read the result of another. So if any formula may read a text, a changed
        // text makes all the results stale.
        let results = self.tabs.iter().flat_map(|tab| tab.sheet.unread_results());
        let Some(inputs) = results.map(|(_, inputs)| inputs).max() else {
            return;
        };

        self.has_unread_formulas = true;
        for tab in &mut self.tabs {
            tab.sheet.watch_inputs(inputs);
        }
    }

    pub(crate) fn has_formulas(&self) -> bool {
        self.may_have_formulas && self.tabs.iter().any(|tab| tab.sheet.has_formulas())
    }

    pub(crate) fn definitions(&self) -> &Definitions {
        static NONE: LazyLock<Definitions> = LazyLock::new(Definitions::default);

        match &self.source {
            Some(source) => source.definitions(),
            None => &NONE,
        }
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope::new(&self.index.names, self.definitions())
    }

    /// Returns the formula that this cell itself stores.
    pub(crate) fn formula_in(&self, place: Place) -> Option<&Formula> {
        self.tabs[place.sheet].sheet.formula_in(place.cell)
    }

    /// Returns a place's address. It includes the sheet's name unless the user is on that sheet.
    pub(crate) fn address(&self, cells: impl Into<Reference>) -> String {
        let Reference { sheet, range } = cells.into();

        if sheet == self.current_position {
            return range.to_string();
        }
        format!("{}!{range}", self.tabs[sheet].name)
    }

    /// Returns the epoch from which a newly entered date counts.
    pub(crate) fn epoch(&self) -> Epoch {
        self.source.as_ref().map(Source::epoch).unwrap_or_default()
    }

    /// The sheet must be in the book.
    pub(crate) fn position_of(&self, id: SheetId) -> usize {
        // The sheet is nearly always the current one.
        if self.current().id == id {
            return self.current_position;
        }

        let position = self.index.positions.get(&id).copied();
        position.expect("a change only names a sheet that is there when it applies")
    }

    /// The sheet must be in the book.
    pub(crate) fn tab_mut(&mut self, id: SheetId) -> &mut Tab {
        let position = self.position_of(id);
        if let Some(dependencies) = &mut self.dependencies {
            dependencies.note_touched(position);
        }
        &mut self.tabs[position]
    }

    /// Returns the sheet's old name.
    pub(crate) fn rename(&mut self, id: SheetId, name: Text) -> Text {
        let old_name = std::mem::replace(&mut self.tab_mut(id).name, name);
        self.reindex();
        old_name
    }

    /// Records a move for the references that only the source has.
    pub(crate) fn push_move(&mut self, step: Move) {
        if step.changes_references() {
            self.forget_dependencies();
        }
        if let Some(source) = &mut self.source {
            source.push_move(step);
        }
    }

    /// Takes back the last move. Returns that move, unless the book has no source to record it.
    pub(crate) fn pop_move(&mut self) -> Option<Move> {
        self.forget_dependencies();
        self.source.as_mut()?.pop_move()
    }

    /// Returns the old source.
    pub(crate) fn replace_source(&mut self, source: Option<Source>) -> Option<Source> {
        self.forget_dependencies();
        std::mem::replace(&mut self.source, source)
    }

    /// Updates the indexes after the names or the positions of the sheets have changed.
    fn reindex(&mut self) {
        self.index = SheetIndex::of(&self.tabs);
        self.forget_dependencies();
    }

    pub(crate) fn last_tab_mut(&mut self) -> Option<&mut Tab> {
        self.tabs.last_mut()
    }

    pub(crate) fn check_new_name(&self, name: &str) -> Result<()> {
        if name.is_empty() {
            bail!("a sheet's name cannot be empty");
        }
        if self.position_named(name).is_some() {
            bail!("there is already a sheet named {}", excerpt(name));
        }
        Ok(())
    }

    /// Returns the wanted name, with a number after it if a sheet already has that name.
    pub(crate) fn free_sheet_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;

        while self.position_referred_to(&name).is_some() {
            number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }

    /// Gives a sheet its id, so that it can be inserted.
    pub(crate) fn new_tab(&mut self, name: &str, sheet: Sheet) -> Tab {
        self.ids_given += 1;
        self.may_have_formulas |= sheet.has_formulas();

        Tab {
            id: SheetId(self.ids_given),
            name: name.into(),
            sheet,
            is_hidden: false,
            is_protected: false,
        }
    }

    /// Adds a sheet at the end.
    pub(crate) fn push(&mut self, name: &str, sheet: Sheet) -> &mut Tab {
        let tab = self.new_tab(name, sheet);
        self.index.push(&tab);
        self.tabs.push_mut(tab)
    }

    /// Adds a sheet and switches to it.
    pub(crate) fn insert(&mut self, position: usize, tab: Tab) {
        let is_harmless = position == self.tabs.len()
            && !tab.sheet.has_formulas()
            && self
                .dependencies
                .as_ref()
                .is_none_or(Dependencies::survives_new_sheet);

        self.tabs.insert(position, tab);
        if is_harmless {
            self.index.push(&self.tabs[position]);
        } else {
            self.reindex();
        }
        self.switch_to(position);
    }

    /// Removes a sheet, which must not be the only one. The sheet that takes its position becomes
    /// current.
    pub(crate) fn remove(&mut self, position: usize) -> Tab {
        let tab = self.tabs.remove(position);
        self.reindex();
        self.switch_to(position);
        tab
    }

    /// Estimates the memory that dropping the book would free.
    pub(crate) fn heap_bytes(&self) -> usize {
        let sheets: usize = self.tabs.iter().map(|tab| tab.sheet.heap_bytes()).sum();

        match &self.source {
            Some(source) => sheets + source.bytes().len(),
            None => sheets,
        }
    }
}
