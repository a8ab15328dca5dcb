//! Decides which fields of a text file count as numbers or dates, once all of them are known.

use super::Draft;
use crate::base::Result;
use crate::numbers::fields::{Conventions, DecimalMark, Survey};

/// Says what is known about a file's conventions before its fields are looked at.
#[derive(Clone, Copy)]
pub(crate) struct Expectation {
    /// The conventions that the user has given as options.
    pub(crate) stated: Conventions,
    /// The decimal mark of a file whose fields give no clue.
    pub(crate) usual_mark: Option<DecimalMark>,
}

impl Expectation {
    pub(crate) fn stating(stated: Conventions) -> Self {
        Self {
            stated,
            usual_mark: Some(DecimalMark::Point),
        }
    }

    fn fallback(self) -> Conventions {
        Conventions {
            decimal_mark: self.usual_mark,
            date_order: self.stated.date_order,
        }
    }

    /// A stated decimal mark is the file's mark. A stated date order only serves the columns that
    /// show no order of their own, because the columns of one file may differ.
    fn overriding(self, found: Conventions) -> Conventions {
        Conventions {
            decimal_mark: self.stated.decimal_mark.or(found.decimal_mark),
            ..found
        }
    }
}

impl Draft {
    /// Turns the texts that count as numbers or dates into fields.
    pub(crate) fn read_fields(&mut self, expectation: Expectation) -> Result<()> {
        let mut survey = Survey::default();
        let cells = self.sheet.survey_texts(&mut survey)?;

        let fallback = expectation.fallback();
        self.sheet.conventions = expectation.overriding(survey.shared_conventions(fallback));
        self.sheet.builder().read_as_fields(cells, |column| {
            expectation.overriding(survey.conventions_in(column, fallback))
        })
    }
}
