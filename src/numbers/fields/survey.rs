//! Finds the conventions of a table in those of its texts that can only be read in one way.

use super::dates::{self, Orders};
use super::{Conventions, DecimalMark, amounts, is_plain, standard_form};

#[derive(Default)]
pub(crate) struct Survey {
    /// Holds the clues of each column, by the column's number.
    columns: Vec<Clues>,
    whole_table: Marks,
}

#[derive(Clone, Copy, Default)]
struct Clues {
    marks: Marks,
    /// Holds the orders in which all the dates so far can be read. It is `None` before the first
    /// date whose reading depends on the order.
    orders: Option<Orders>,
}

/// Says which decimal marks have been seen.
#[derive(Clone, Copy, Default)]
struct Marks {
    has_point: bool,
    has_comma: bool,
}

impl Survey {
    pub(crate) fn add(&mut self, column: u32, text: &str) {
        if is_plain(text) {
            return;
        }
        if self.columns.len() <= column as usize {
            self.columns.resize(column as usize + 1, Clues::default());
        }

        let text = &*standard_form(text);
        let clues = &mut self.columns[column as usize];
        if clues.marks.may_learn_from(text)
            && let Some(mark) = amounts::mark_shown_by(text)
        {
            clues.marks.add(mark);
            self.whole_table.add(mark);
        }
        if let Some(orders) = dates::possible_orders(text) {
            clues.orders = Some(
                clues
                    .orders
                    .map_or(orders, |known| known.common_with(orders)),
            );
        }
    }

    /// Returns the conventions of a column. `fallback` applies where the table has no clue.
    ///
    /// One program writes all the numbers of a file, so a column without clues takes the decimal
    /// mark of the others. Dates are often typed, so each column must show its own order.
    pub(crate) fn conventions_in(&self, column: u32, fallback: Conventions) -> Conventions {
        let clues = self.columns.get(column as usize);
        let clues = clues.copied().unwrap_or_default();

        let mark_of_table = self.whole_table.mark_or(fallback.decimal_mark);
        Conventions {
            decimal_mark: clues.marks.mark_or(mark_of_table),
            date_order: clues.orders.and_then(Orders::only).or(fallback.date_order),
        }
    }

    /// Returns the conventions on which all the columns with a clue agree.
    pub(crate) fn shared_conventions(&self, fallback: Conventions) -> Conventions {
        let mut orders = self.columns.iter().filter_map(|clues| clues.orders?.only());

        let date_order = match orders.next() {
            Some(first) if orders.all(|order| order == first) => Some(first),
            _ => fallback.date_order,
        };
        Conventions {
            decimal_mark: self.whole_table.mark_or(fallback.decimal_mark),
            date_order,
        }
    }
}

impl Marks {
    /// Reading a text is slow, and a column has the same mark in nearly all of its texts. A text
    /// with only a point shows a decimal comma only if it has several points, and the other way
    /// around.
    fn may_learn_from(self, text: &str) -> bool {
        let mut marks = text.bytes().filter(|byte| matches!(byte, b'.' | b','));

        match (marks.next(), marks.next()) {
            (None, _) => false,
            (Some(b'.'), None) => !self.has_point,
            (Some(_), None) => !self.has_comma,
            (Some(_), Some(_)) => true,
        }
    }

    fn add(&mut self, mark: DecimalMark) {
        match mark {
            DecimalMark::Point => self.has_point = true,
            DecimalMark::Comma => self.has_comma = true,
        }
    }

    /// Returns `None` if the clues contradict each other.
    fn mark_or(self, fallback: Option<DecimalMark>) -> Option<DecimalMark> {
        match (self.has_point, self.has_comma) {
            (true, true) => None,
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            (false, false) => fallback,
        }
    }
}
