use proptest::num::f64::{NORMAL, ZERO};
use proptest::prelude::*;
use proptest::sample;

use super::*;

const ACCOUNTING: &str = r#"_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)"#;

#[track_caller]
fn assert_shown(cases: &[(f64, &str, &str)]) {
    for &(number, code, shown) in cases {
        let text = NumberFormat::new(code).show(number);
        assert_eq!(text, shown, "{number} under {code}");
    }
}

#[test]
fn a_number_in_full_loses_no_digit_and_no_sign() {
    let cases = [
        (1234.5678, "#,##0.00", "1,234.5678"),
        (0.1 + 0.2, "0.00", "0.30"),
        (0.3125, "0%", "31.25%"),
        (1234.5, "#,##0\"원\"", "1,234.5원"),
        (1_234_567.0, "0.0,,\"M\"", "1.234567M"),
        (12_345.0, "0.00E+00", "1.2345E+04"),
        (-0.004, "0.00", "-0.004"),
        (-5.0, "0;[Red]0", "-5"),
        (-5.126, ACCOUNTING, "(5.126)"),
        (0.0, ACCOUNTING, "-"),
        (1.5, "# ?/?", "1 1/2"),
        (1.51, "# ?/?", "1.51"),
        (7.0, "\"yes\";\"no\"", "7"),
        (46_085.75, "yyyy-mm-dd", "2026-03-04 18:00:00"),
    ];

    for (number, code, text) in cases {
        assert_eq!(NumberFormat::new(code).show_in_full(number), text, "{code}");
    }
}

#[test]
fn digits_fill_their_placeholders() {
    assert_shown(&[
        (7.0, "000", "007"),
        (7.0, "0,000", "0,007"),
        (1_234_567.0, "#,##0", "1,234,567"),
        (0.5, "#.##", ".5"),
        (12.5, ".00", "12.50"),
        (5.0, "0.##", "5"),
        (5.0, "0.0#", "5.0"),
        (1_234_567.0, "000-0000", "123-4567"),
        (20_260_109.0, r"0000\/00\/00", "2026/01/09"),
        (20_260_109.0, "0000/00/00", "2026/01/09"),
        (0.123_456_789_012, "0.000000000000", "0.123456789012"),
        (1e20, "#,##0", "100,000,000,000,000,000,000"),
    ]);
}

#[test]
fn rounding_is_decimal_and_zero_has_no_sign() {
    assert_shown(&[
        (1.005, "0.00", "1.01"),
        (-2.5, "0", "-3"),
        (0.285, "0%", "29%"),
        (999.995, "#,##0.00", "1,000.00"),
        (-0.001, "0.00", "0.00"),
        (1e-300, "0.00", "0.00"),
        (1999.0, "#,##0,", "2"),
        (1_250_000.0, r#"0.0,,"M""#, "1.3M"),
        (1_250_000.0, "0,.0", "1250.0"),
    ]);
}

#[test]
fn literals_stand_round_the_number() {
    assert_shown(&[
        (1234.0, "[$₩-412]#,##0", "₩1,234"),
        (-1234.0, r##""$"#,##0"##, "-$1,234"),
        (3.0, r#"0";"\%"#, "3;%"),
        (3.0, "0 days", "3 days"),
        (-5.0, r#""secret""#, "secret"),
        (5.0, r#""$"General"#, "$5"),
        (5.0, r#"G/표준"원""#, "5원"),
        (123_456_789_012_345.0, "@", "123456789012345"),
        (1e300, "General", "1E+300"),
    ]);
}

#[test]
fn the_value_selects_its_section() {
    let thousands = r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#;

    assert_shown(&[
        (-1234.5, ACCOUNTING, "(1,234.50)"),
        (0.0, ACCOUNTING, "-"),
        (-5.0, "0.00;@", "-5.00"),
        (-5.0, r"General;\-General", "-5"),
        (-5.0, "[Red][<=100]0;[Blue][>100]0", "-5"),
        (-5.0, "[<0](0);0", "(5)"),
        (1500.0, thousands, "1.5K"),
        (-5.0, thousands, "-5"),
        (5.5, "[>100]0", "5.5"),
        (5.0, ";;;", "5"),
    ]);
}

#[test]
fn exponents_and_fractions() {
    assert_shown(&[
        (1e30, "0.00E+00", "1.00E+30"),
        (0.0, "0.00E+00", "0.00E+00"),
        (-0.000_999_9, "0.00E+00", "-1.00E-03"),
        (12_345.0, "##0.0E+0", "12.3E+3"),
        (999_999.0, "##0.0E-0", "1.0E6"),
        (1.5, "# ?/?", "1 1/2"),
        (-0.75, "# ?/?", "- 3/4"),
        (1.99, "# ?/?", "2"),
        (0.0, "# ?/?", "0"),
        (2.5, "?/?", "5/2"),
        (0.3, "# ??/100", "30/100"),
        (std::f64::consts::PI, "# ???/???", "3  16/113"),
    ]);
}

#[test]
fn dates_are_iso_whatever_their_format() {
    assert_shown(&[
        (46031.0, "m/d/yy", "2026-01-09"),
        (46031.9, r#"yyyy"년" m"월" d"일""#, "2026-01-09"),
        (46031.0, "mmm", "2026-01-09"),
        (46031.0, "[$-804]aaa;@", "2026-01-09"),
        (46031.0, "[$-411]ggge", "2026-01-09"),
        (46031.0, "[<1]h:mm;yyyy-mm-dd", "2026-01-09"),
        (46031.0, built_in_code(55), "2026-01-09"),
        (46_031.604_166_666_664, "d/m/yy h:mm", "2026-01-09 14:30:00"),
        (46_031.999_999_9, "d/m/yy h:mm", "2026-01-10 00:00:00"),
        (59.0, "d/m/y", "1900-02-28"),
        (61.0, "d/m/y", "1900-03-01"),
        (0.6, built_in_code(34), "14:24:00"),
        (0.75, "h:mm AM/PM", "18:00:00"),
        (0.000_02, "mm:ss.00", "00:00:01.728"),
        (1.5, "[h]:mm", "36:00:00"),
        (1.5, "[mm]:ss", "36:00:00"),
        (-3.0, "yyyy-mm-dd", "-3"),
        (1e9, "yyyy-mm-dd", "1000000000"),
    ]);
}

#[test]
fn a_raw_moment_has_what_its_format_hides() {
    let cases = [
        (45000.75, "h:mm", "2023-03-15 18:00:00"),
        (45000.75, "d/m/y", "2023-03-15 18:00:00"),
        (45000.0, "mmm-yy", "2023-03-15"),
        (0.000_02, "h:mm", "00:00:01.728"),
        (1.5, "[h]", "36:00:00"),
        (0.125, "0%", "0.125"),
    ];

    for (number, code, raw) in cases {
        assert_eq!(NumberFormat::new(code).show_raw(number), raw, "{code}");
    }
}

#[test]
fn the_epoch_moves_days_but_not_times_or_durations() {
    let from_1904 = |code| NumberFormat::new(code).in_epoch(Epoch::From1904);

    assert_eq!(from_1904("d/m/y").show(0.0), "1904-01-01");
    assert_eq!(from_1904("h:mm").show_raw(1.5), "1904-01-02 12:00:00");
    assert_eq!(from_1904("h:mm").show_raw(0.5), "12:00:00");
    assert_eq!(from_1904("[h]:mm").show(1.5), "36:00:00");
}

/// Rounds whole thousandths to hundredths, with nothing but integers.
fn naive_hundredths(thousandths: i64) -> String {
    let hundredths = (thousandths.abs() + 5) / 10;
    let is_negative = thousandths < 0 && hundredths > 0;
    let sign = if is_negative { "-" } else { "" };

    format!("{sign}{}.{:02}", hundredths / 100, hundredths % 100)
}

/// Tries every denominator.
fn naive_distance(number: f64, largest_denominator: u32) -> f64 {
    let denominators = (1..=largest_denominator).map(f64::from);
    let distances = denominators.map(|parts| ((number * parts).round() / parts - number).abs());
    distances.fold(f64::INFINITY, f64::min)
}

fn codes() -> impl Strategy<Value = String> {
    let pieces = r#"0 # ? . , % / E+ ; @ " \ _ * [ ] [<1] [h] 8 y m s General 원"#;
    let piece = sample::select(pieces.split(' ').collect::<Vec<_>>());

    proptest::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn rounding_agrees_with_integers(thousandths in -100_000_000_000..100_000_000_000_i64) {
        let expected = naive_hundredths(thousandths);
        let number = thousandths as f64;
        let show = |code, number| NumberFormat::new(code).show(number);

        prop_assert_eq!(&show("0.00", number / 1e3), &expected);
        prop_assert_eq!(&show("0.00,", number), &expected);
        prop_assert_eq!(&show("#,##0.00", number / 1e3).replace(',', ""), &expected);
        prop_assert_eq!(show("0.00%", number / 1e5), expected + "%");
    }

    #[test]
    fn fifteen_digits_read_back(digits in 0..1_000_000_000_000_000_u64, power in -200..200) {
        let number: f64 = format!("{digits}e{power}").parse().unwrap();

        for code in ["0.00000000000000E+0", "##0.00000000000000E+00"] {
            prop_assert_eq!(NumberFormat::new(code).show(number).parse(), Ok(number));
        }
    }

    #[test]
    fn general_writes_the_digits_that_rust_does(digits: i32, power in -9..10) {
        let number: f64 = format!("{digits}e{power}").parse().unwrap();

        prop_assert_eq!(NumberFormat::standard().show(number), number.to_string());
    }

    #[test]
    fn no_fraction_is_closer(number in 0.0..50.0_f64) {
        let shown = NumberFormat::new("#/##").show(number);

        let (numerator, denominator) = shown.split_once('/').unwrap();
        let value = numerator.parse::<f64>().unwrap() / denominator.parse::<f64>().unwrap();
        prop_assert!((value - number).abs() <= naive_distance(number, 99) + 1e-12, "{}", shown);
    }

    #[test]
    fn a_day_reads_back(day in 61..2_958_466_u32) {
        let shown = NumberFormat::new("d/m/y").show(day.into());

        prop_assert_eq!(serial_of_iso(&shown), Some(day.into()));
    }

    #[test]
    fn any_code_shows_something(code in codes(), number in NORMAL | ZERO) {
        prop_assert!(!NumberFormat::new(&code).show(number).is_empty());
    }
}
