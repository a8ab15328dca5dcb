use super::*;
use crate::numbers::number_format::{Epoch, format_number};

/// Returns the number that each text of a column counts as, or `?` if it is ambiguous.
fn read_column(texts: &str) -> String {
    let mut survey = Survey::default();
    texts.split('|').for_each(|text| survey.add(1, text));
    let conventions = survey.conventions_in(1, Conventions::UNKNOWN);

    let numbers = texts
        .split('|')
        .map(|text| match meaning_of(text, conventions) {
            Meaning::Number { number, .. } => number.to_string(),
            Meaning::Text if reads_back(text).is_some() => text.to_owned(),
            Meaning::Text => "text".to_owned(),
            Meaning::Ambiguous => "?".to_owned(),
        });
    numbers.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fields_format_shows_its_number_as_it_was_written() {
    let cases = [
        ("4.50", 4.5),
        ("-1,200", -1200.0),
        ("12.5%", 0.125),
        ("$1200.00", 1200.0),
        ("-₩9", -9.0),
        ("(42)", -42.0),
        ("(1.5 %)", -0.015),
        ("+5", 5.0),
        (".50", 0.5),
        ("1e-05", 0.000_01),
        ("2.50E+03", 2500.0),
        ("2026-03-04", 46_085.0),
        ("2026-3-4T18:00", 46_085.75),
        ("6:00:00.0", 0.25),
        ("36:00", 1.5),
        ("1 200 300.50", 1_200_300.5),
        ("1'200", 1200.0),
        ("4.50 €", 4.5),
        ("12,000원", 12_000.0),
        ("-980 円", -980.0),
        ("₹450.50", 450.5),
        ("12.50-", -12.5),
        ("2026/01/29", 46_051.0),
        ("29.01.2026", 46_051.0),
        ("03.04.2026", 46_115.0),
        ("29/01/2026", 46_051.0),
        ("1/29/26 6:00 PM", 46_051.75),
        ("2026. 1. 29.", 46_051.0),
        ("2026년 1월 29일", 46_051.0),
        ("29 Jan 2026", 46_051.0),
        ("29-Jan-26", 46_051.0),
        ("January 29, 2026", 46_051.0),
        ("2026-01-29T06:00:00Z", 46_051.25),
    ];

    for (field, expected) in cases {
        let Meaning::Number { number, code } = meaning_of(field, Conventions::STANDARD) else {
            panic!("{field} is no number");
        };
        assert_eq!(number, expected, "{field}");
        assert_eq!(
            format_number(&code, number, Epoch::From1900).unwrap(),
            field
        );
    }
}

#[test]
fn codes_stay_text() {
    let codes = "007|1e5|12E3|1234567890123456.0|-|1,2,3|1.2.10|10-11-12|192.168.100.200|\
                 +1 555 123 456|010 1234 5678|2026-02-30|31/31/2026|2026-01|May 5|09:00-12:00|\
                 1 200,300.5|3/4|1800-01-01|2026-01-29 25:00|12.-|09:00:00+09:00";

    for code in codes.split('|') {
        assert_eq!(read_column(code), "text", "{code}");
    }
}

#[test]
fn a_columns_own_texts_decide_its_decimal_mark() {
    let cases = [
        ("1.200|950|2,5", "1200 950 2.5"),
        ("1.200|4.5", "1.2 4.5"),
        ("1,200|1.200,50", "1.2 1200.5"),
        ("1,200|1,200.50", "1200 1200.5"),
        ("1.200|1.200.300", "1200 1200300"),
        ("1.200|0,125", "1200 0.125"),
        ("1,200|12,34,567", "1200 1234567"),
        ("1\u{a0}200|-1\u{202f}200,5 €", "1200 -1200.5"),
        ("1.200|1,200|950|5.", "? ? 950 5"),
        ("1.200|2,5|4.5", "? 2.5 4.5"),
        ("3.141592653589793|1,5E+03", "3.141592653589793 1500"),
    ];

    for (column, numbers) in cases {
        assert_eq!(read_column(column), numbers, "{column}");
    }
}

#[test]
fn a_columns_own_dates_decide_their_order() {
    let cases = [
        ("04/03/2026|29/01/2026", "46085 46051"),
        ("3/4/2026|1/29/2026", "46085 46051"),
        ("3/4/26|1/29/26", "46085 46051"),
        ("03.04.2026|01.29.2026", "46085 46051"),
        ("26/03/04|98/01/01", "46085 35796"),
        ("3/4/2026|1/1/2026|2026-01-29", "? 46023 46051"),
        ("3/4/2026|29/1/2026|1/29/2026", "? 46051 46051"),
        ("29/01/26", "?"),
        ("2026. 1. 29. 오후 6:00:00", "46051.75"),
        (
            "2026-01-29T15:00+09:00|2026-01-28 22:00:00-0800",
            "46051.25 46051.25",
        ),
    ];

    for (column, numbers) in cases {
        assert_eq!(read_column(column), numbers, "{column}");
    }
}

#[test]
fn other_columns_decide_the_decimal_mark_but_not_the_order() {
    let mut survey = Survey::default();
    survey.add(1, "2,5");
    survey.add(2, "29/01/2026");

    let conventions = survey.conventions_in(3, Conventions::STANDARD);

    assert_eq!(conventions.decimal_mark, Some(DecimalMark::Comma));
    assert_eq!(conventions.date_order, None);
}

#[test]
fn full_width_digits_count_like_the_usual_ones() {
    assert_eq!(
        read_column("１２３４．５０|４２|－７|２０２６／０１／２９|００７"),
        "1234.5 42 -7 46051 text"
    );
}
