//! The parameters of a function, and the short notation in which the table lists them.
//!
//! Each letter is a parameter. A small letter takes one value, and a capital takes a list, which
//! may be a range or an array. The letters in `[…]` are optional, and those in `(…)` may be
//! repeated or left out together. So `SUMIFS` is `NKv(Kv)`.

use crate::base::phrase::counted;

/// Excel allows no more arguments for any function.
const MOST_ARGUMENTS: usize = 255;
const MOST_LETTERS: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::formula) enum Parameter {
    /// The letter `n` stands for one number.
    Number,
    /// `d`: a number that counts days from the workbook's epoch.
    Date,
    /// The letter `t` stands for one text.
    Text,
    /// The letter `b` stands for one boolean.
    Boolean,
    /// The letter `v` stands for one value of any type.
    Value,
    /// The letter `N` stands for a list in which only the numbers count.
    Numbers,
    /// The letter `D` stands for a list of dates.
    Dates,
    /// The letter `T` stands for a list of texts.
    Texts,
    /// The letter `K` stands for a list in which the function searches.
    Keys,
    /// The letter `V` stands for any other list, a reference or a function.
    Values,
}

impl Parameter {
    pub(in crate::formula) fn is_list(self) -> bool {
        !matches!(
            self,
            Self::Number | Self::Date | Self::Text | Self::Boolean | Self::Value
        )
    }

    const fn of_letter(letter: u8) -> Self {
        match letter {
            b'n' => Self::Number,
            b'd' => Self::Date,
            b't' => Self::Text,
            b'b' => Self::Boolean,
            b'v' => Self::Value,
            b'N' => Self::Numbers,
            b'D' => Self::Dates,
            b'T' => Self::Texts,
            b'K' => Self::Keys,
            b'V' => Self::Values,
            _ => panic!("the table of functions has an unknown letter"),
        }
    }
}

/// The list holds the required parameters, then the optional ones, then the repeated ones.
#[derive(Clone, Copy)]
pub(in crate::formula) struct Parameters {
    list: [Parameter; MOST_LETTERS],
    required: usize,
    optional: usize,
    repeated: usize,
}

impl Parameters {
    /// This runs when the table is compiled, so a wrong notation does not compile.
    pub(super) const fn parse(notation: &str) -> Self {
        let mut parameters = Self {
            list: [Parameter::Values; MOST_LETTERS],
            required: 0,
            optional: 0,
            repeated: 0,
        };

        let mut bracket = b' ';
        let mut rest = notation.as_bytes();
        while let [first, others @ ..] = rest {
            rest = others;
            if matches!(first, b'[' | b']' | b'(' | b')') {
                bracket = *first;
                continue;
            }

            let position = parameters.required + parameters.optional + parameters.repeated;
            parameters.list[position] = Parameter::of_letter(*first);
            match bracket {
                b'[' => parameters.optional += 1,
                b'(' => parameters.repeated += 1,
                _ => parameters.required += 1,
            }
        }
        parameters
    }

    pub(in crate::formula) fn at(&self, position: usize) -> Parameter {
        let fixed = self.required + self.optional;

        if position < fixed {
            self.list[position]
        } else if self.can_repeat() {
            self.list[fixed + (position - fixed) % self.repeated]
        } else {
            Parameter::Values
        }
    }

    pub(super) fn can_repeat(&self) -> bool {
        self.repeated > 0
    }

    pub(in crate::formula) fn is_required(&self, position: usize) -> bool {
        position < self.required
    }

    /// The error says what is wrong, in words that follow the function's name.
    pub(in crate::formula) fn check_count(&self, count: usize) -> Result<(), String> {
        let fixed = self.required + self.optional;
        let most = if self.can_repeat() {
            MOST_ARGUMENTS
        } else {
            fixed
        };

        if count < self.required {
            Err(format!(
                "needs at least {}",
                counted(self.required, "argument")
            ))
        } else if count > most {
            Err(format!("takes at most {}", counted(most, "argument")))
        } else if count > fixed && !(count - fixed).is_multiple_of(self.repeated) {
            Err("takes its arguments in pairs, and the last pair is not complete".to_owned())
        } else {
            Ok(())
        }
    }
}
