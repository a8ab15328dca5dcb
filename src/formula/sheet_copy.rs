//! Says how the references of a copied sheet change, so that the copy reads itself and not its
//! original.

use super::tokens::{Target, Token};
use super::{
    DefinedName, Definitions, Location, Mention, Move, is_same_name, mentions, sheet_prefix,
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SheetCopy {
    pub(crate) original: String,
    pub(crate) name: String,
    /// Holds the name of each table object of the original, and the name of its copy.
    tables: Vec<(String, String)>,
    /// Lists the workbook's names that lead to the original. As in Excel, the copy gets names of its
    /// own that hide them.
    hidden_names: Vec<String>,
}

impl SheetCopy {
    pub(crate) fn new(original: &str, name: &str, definitions: &Definitions) -> Self {
        let mut copy = Self {
            original: original.to_owned(),
            name: name.to_owned(),
            tables: Vec::new(),
            hidden_names: Vec::new(),
        };

        for table in definitions.tables_on(original) {
            let new_name = copy.free_table_name(&table.name, definitions);
            copy.tables.push((table.name.clone(), new_name));
        }

        // A name may only lead to the original through another name.
        while let Some(found) = definitions
            .names
            .iter()
            .find(|name| copy.must_hide(name, definitions))
        {
            copy.hidden_names.push(found.name.clone());
        }
        copy
    }

    /// The underscore keeps a name such as `Tab1` from becoming an address.
    fn free_table_name(&self, old: &str, definitions: &Definitions) -> String {
        let is_taken = |candidate: &String| {
            let mut names = definitions.names.iter().map(|defined| &defined.name);
            let mut copies = self.tables.iter().map(|(_, copy)| copy);

            definitions.table(candidate).is_some()
                || names.any(|name| is_same_name(name, candidate))
                || copies.any(|name| is_same_name(name, candidate))
        };

        // The copy of the copy `Costs_2` is `Costs_3`.
        let stem = match old.rsplit_once('_') {
            Some((stem, number)) if number.parse::<u8>().is_ok() => stem,
            _ => old,
        };
        let mut candidates = (2..).map(|number: u32| format!("{stem}_{number}"));
        candidates
            .find(|candidate| !is_taken(candidate))
            .unwrap_or_default()
    }

    fn must_hide(&self, name: &DefinedName, definitions: &Definitions) -> bool {
        let is_hidden_already = self.hides(&name.name)
            || definitions
                .name_position(&name.name, &self.original)
                .is_some();
        if !name.sheet.is_empty() || is_hidden_already {
            return false;
        }

        let uses_hidden_name = mentions(&name.formula)
            .any(|mention| matches!(mention, Mention::Name(used) if self.hides(used)));
        uses_hidden_name
            || self
                .to_move()
                .rewrite(&name.formula, Location::default())
                .is_some()
    }

    fn hides(&self, name: &str) -> bool {
        self.hidden_names
            .iter()
            .any(|hidden| is_same_name(hidden, name))
    }

    /// Returns whether the copy gets its own version of a name that holds on this sheet, or in the
    /// whole workbook if `sheet` is empty.
    pub(crate) fn repeats_name(&self, name: &str, sheet: &str) -> bool {
        sheet == self.original || (sheet.is_empty() && self.hides(name))
    }

    pub(crate) fn table_name(&self, old: &str) -> Option<&str> {
        let (_, new) = self
            .tables
            .iter()
            .find(|(table, _)| is_same_name(table, old))?;
        Some(new)
    }

    pub(crate) fn to_move(&self) -> Move {
        Move::CopySheet(Box::new(self.clone()))
    }

    /// `target` is the token's text after its sheet. A run of sheets such as `Jan:Mar` stays as it is.
    pub(super) fn rewrite_token(&self, token: &Token, target: &str) -> Option<String> {
        match token.target {
            Target::Table { name, brackets } => {
                return Some(format!("{}{brackets}", self.table_name(name)?));
            }
            Target::Name(name) if let Some(table) = self.table_name(name) => {
                return Some(table.to_owned());
            }
            _ => {}
        }

        // A chart writes `[0]!Name` for a name of the whole workbook.
        let sheets = token
            .sheets
            .as_ref()
            .filter(|sheets| sheets.last.is_none())?;
        let means_original = is_same_name(&sheets.first, &self.original)
            || (sheets.first.is_empty() && self.hides(target));
        means_original.then(|| sheet_prefix(&self.name) + target)
    }
}
