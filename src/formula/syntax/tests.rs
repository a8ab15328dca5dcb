use itertools::Itertools;
use proptest::prelude::*;

use super::*;

/// Writes a tree with brackets around every operation.
fn outline(expression: &Expr) -> String {
    let children = || expression.children().map(outline).join(" ");

    match &expression.kind {
        Kind::Constant(Scalar::Number(number)) => number.to_string(),
        Kind::Constant(other) => format!("{other:?}"),
        Kind::Array(array) => format!("{}x{}", array.rows(), array.columns()),
        Kind::Omitted => "_".to_owned(),
        Kind::Area(Qualifier::None, area) => area.to_string(),
        Kind::Area(qualifier, area) => format!("{qualifier:?}!{area}"),
        Kind::Name(Qualifier::None, name) => name.to_string(),
        Kind::Name(qualifier, name) => format!("{qualifier:?}!{name}"),
        Kind::Table { name, brackets } => format!("{name}{brackets}"),
        Kind::External(_) => "external".to_owned(),
        Kind::Unary(operator, _) => format!("({operator:?} {})", children()),
        Kind::Operators(first, rest) => rest.iter().fold(outline(first), |left, (sign, right)| {
            format!("({left} {sign:?} {})", outline(right))
        }),
        Kind::Joined(join, _) => format!("({join:?} {})", children()),
        Kind::Call(call) => format!("{}({})", call.name, children()),
        Kind::Invocation(..) => format!("invoke({})", children()),
    }
}

#[test]
fn operators_bind_as_they_do_in_excel() {
    let cases = [
        ("1+2*3-4", "((1 Add (2 Multiply 3)) Subtract 4)"),
        ("-2^2", "((Minus 2) Power 2)"),
        ("2^3^2", "((2 Power 3) Power 2)"),
        ("2^-1%", "(2 Power (Percent (Minus 1)))"),
        (
            "1&2+3<>4",
            "((1 Concatenate (2 Add 3)) Compare(NotEqual) 4)",
        ),
        (
            "A1:INDEX(B:B,2) 1:3",
            "(Intersection (Range A1 INDEX(B:B 2)) 1:3)",
        ),
        ("sum( (A1,B2) , ,1.5e3 )", "SUM((Union A1 B2) _ 1500)"),
        ("@a1#", "SINGLE(ANCHORARRAY(A1))"),
        ("_xlfn.LAMBDA(x,x)(2)", "invoke(LAMBDA(x x) 2)"),
        ("{1,-2;\"a\",#N/A}", "2x2"),
        ("\"a\"\"b\"", "Text(\"a\\\"b\")"),
        ("Jan:Mar!A1", "Sheets([\"Jan\", \"Mar\"])!A1"),
        ("[0]!Rate", "Workbook!Rate"),
        ("[1]Prices!A1", "external"),
        ("Data!#REF!:B2", "(Range Error(Ref) B2)"),
        (
            "T[[#This Row],[a]]*[b]",
            "(T[[#This Row],[a]] Multiply [b])",
        ),
    ];

    for (formula, expected) in cases {
        assert_eq!(outline(&parse(formula).unwrap()), expected, "{formula}");
    }
}

#[test]
fn an_error_names_its_cause_and_its_place() {
    let too_deep = format!("{}1", "(".repeat(200));
    let cases = [
        ("SUM(1,", 6, "the formula ends where a value"),
        ("SUM(A1;A2)", 6, "found ; where a comma"),
        ("IF(A1,“a”)", 6, "found “"),
        ("SUM({A1,B1})", 5, "only constants"),
        ("{1,2;3}", 6, "equally long"),
        ("1+\"open", 2, "no closing quote"),
        ("1 2", 2, "found 2 where an operator"),
        ("A1 2", 3, "an operator is missing"),
        ("2(3)", 1, "found ( where an operator"),
        ("1e999", 0, "too large"),
        (&too_deep, 100, "100 levels"),
    ];

    for (formula, position, words) in cases {
        let error = parse(formula).unwrap_err();
        assert!(error.to_string().contains(words), "{formula}: {error}");
        assert_eq!(error.span().unwrap().start, position, "{formula}");
    }
}

#[test]
fn a_long_sum_is_not_too_deep() {
    let sum = parse(&format!("{}1", "1+".repeat(4000))).unwrap();

    assert_eq!(sum.children().count(), 4001);
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn any_text_is_parsed_or_refused_at_a_place_inside_it(text in r##"[A1e.,;:!'"#@$%(){}\[\]<=+ 한-]{0,12}"##) {
        let span = match parse(&text) {
            Ok(expression) => expression.span,
            Err(error) => error.span().unwrap(),
        };
        prop_assert!(text.get(span).is_some());
    }
}
