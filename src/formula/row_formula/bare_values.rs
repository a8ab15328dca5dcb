//! Puts quotes around the dates, times and codes that someone has typed without them. A spreadsheet
//! would read `2026-01-01` as a subtraction, and `14:30` as seventeen rows.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::numbers::fields::{self, Conventions, Meaning};

/// The alternatives without a name pass over the texts, names and numbers that must stay as they are.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        "[^"]*" | '[^']*' | \[[^\]]*\] | [^\x00-\x23\x25-\x40\x5e{}] [^-+*/^&<>=,;(){}\x20]*
        | (?<date> [0-9]{1,4} [-/.] [0-9]{1,2} [-/.] [0-9]{1,4} (?: [\x20T] [0-9]+ : [0-9:]+ )? )
        | (?<compared> [0-9]{4} - [0-9]{2} (?-u:\b) | [0-9]{1,2} : [0-9]{2} (?: : [0-9]{2} )? | 0 [0-9]+ (?-u:\b) )
        | [0-9.]+
    "#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) fn with_quotes(formula: &str) -> Cow<'_, str> {
    TOKEN.replace_all(formula, |found: &Captures| {
        let token = found.get_match();
        let before = formula[..token.start()].trim_end();

        let is_value = if found.name("date").is_some() {
            // In `A/2000/12/30`, the numbers are divisors.
            !before.ends_with(['*', '/', '^'])
                && fields::meaning_of(token.as_str(), Conventions::UNKNOWN) != Meaning::Text
        } else {
            found.name("compared").is_some() && before.ends_with(['<', '=', '>'])
        };

        if is_value {
            format!("\"{}\"", token.as_str())
        } else {
            token.as_str().to_owned()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_times_and_codes_get_quotes() {
        let cases = [
            ("B>2026-01-01", r#"B>"2026-01-01""#),
            (
                "AND(29.01.2026<=B,C>14:30)",
                r#"AND("29.01.2026"<=B,C>"14:30")"#,
            ),
            ("B-2026-01-01 06:00>3", r#"B-"2026-01-01 06:00">3"#),
            ("OR(A=007, B>2026-03)", r#"OR(A="007", B>"2026-03")"#),
        ];

        for (typed, quoted) in cases {
            assert_eq!(with_quotes(typed), quoted);
        }
    }

    #[test]
    fn everything_else_stays() {
        for formula in [
            r#"A="2026-01-01""#,
            "'2026-01-01'!A$1>100-10-5",
            "A/2000/12/30>SUM(14:30)",
            "B$2026-01-01>0.05",
            "매출2026-01-01>0",
        ] {
            assert_eq!(with_quotes(formula), formula);
        }
    }
}
