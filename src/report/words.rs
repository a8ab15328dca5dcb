//! The usual words and signs of reports, in several languages.

use std::sync::LazyLock;

use regex::Regex;

const WORDS_FOR_TOTAL: &str = "totals?|sub-? ?totals?|grand total|sum|totale|totaal|totaux|sous-total|total général|\
                               ensemble|summe|zwischensumme|gesamt|gesamtsumme|insgesamt|zusammen|итого|всего";
const EAST_ASIAN_WORDS_FOR_TOTAL: &str =
    "합계|소계|총계|총합계|合計|小計|総計|總計|総数|合计|小计|总计";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Returns whether a text stands for a missing value, as a dash, `..`, `(NA)` and `n/a` do.
pub(super) fn is_missing_mark(text: &str) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi)^(?: [-–—―−‐－ｰー.…･・:*†‡\#xＸ×✕_/]{1,4} | \.\x20\. | \( \s* [a-z*-]{1,2} \s* \) | \( \\[0-9]+ \\? \)
              | n\.?\x20?/?[acdps]\.? | \#N/A | nil | null | nan | [efs] )$",
        )
    });
    MARK.is_match(text)
}

/// Returns whether a text gives a unit, as `(in thousands)` and `단위: 명` do.
pub(super) fn is_unit(text: &str) -> bool {
    static UNIT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^[(（\[<].*[)）\]>]$|^(?:unit|unité|단위|単位|单位|en |in |%)")
    });
    UNIT.is_match(text)
}

/// Returns whether a text starts like a title or a footnote, or ends with a colon.
pub(super) fn is_note(text: &str) -> bool {
    static NOTE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi)^(?: \W* (?: notes? | title | table | tableau | figure | see ) \b
              | \W* (?: sources? | quelle | fuente | 자료 | 출처 | 주 | 注 | 資料 | 出典 ) \s* [0-9]* [:：)）]
              | [*†※] ) | [:：]$",
        )
    });
    NOTE.is_match(text)
}

/// Returns whether a heading says that its numbers only name things.
pub(super) fn is_heading_of_codes(text: &str) -> bool {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)(?:\b|_)(?:codes?|id|rank|zip|código|codice)\b|코드|번호|순위|연번|コード|番号",
        )
    });
    CODE.is_match(text)
}

/// Says how surely a label names a total.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TotalLabel {
    None,
    /// The label starts or ends with such a word, as both `East total` and `Total Recall` do.
    Partly,
    Wholly,
}

pub(super) fn total_label(text: &str) -> TotalLabel {
    static WHOLE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"(?i)^[\W\d]*(?:{WORDS_FOR_TOTAL}|{EAST_ASIAN_WORDS_FOR_TOTAL}|계|計|计|전체)[\W\d]*$"
        ))
    });
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"(?i)^(?:{WORDS_FOR_TOTAL})\b|\b(?:{WORDS_FOR_TOTAL}|계|計)[\W\d]*$|(?:{EAST_ASIAN_WORDS_FOR_TOTAL})(?:[\W\d]*$|\s*[(（])"
        ))
    });

    // East Asian reports spread a short label over its cell, as in `합  계`.
    let is_spread =
        || !text.is_ascii() && WHOLE.is_match(&String::from_iter(text.split_whitespace()));
    if WHOLE.is_match(text) || is_spread() {
        TotalLabel::Wholly
    } else if PART.is_match(text) {
        TotalLabel::Partly
    } else {
        TotalLabel::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_names_a_total_wholly_partly_or_not_at_all() {
        let cases = [
            (
                TotalLabel::Wholly,
                ["Subtotal", "TOTAL:", "합  계", "計", "Total \\3"],
            ),
            (
                TotalLabel::Partly,
                [
                    "East Total",
                    "Total, all ports",
                    "兵庫県合計",
                    "서울 소계",
                    "합계(A)",
                ],
            ),
            (
                TotalLabel::None,
                ["TotalEnergies", "회계", "設計", "Summer", "Rice"],
            ),
        ];

        for (expected, labels) in cases {
            for label in labels {
                assert_eq!(total_label(label), expected, "{label}");
            }
        }
    }
}
