//! Tells whether a formula of an xls, xlsb or ODS file can depend on a text.
//!
//! cellsh does not calculate these formulas. Most reports only add and divide, though, and their
//! totals should stay valid when someone cleans the labels. Any formula that is not plainly of
//! that kind counts as reading texts too.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::binary::Fields;
use crate::sheet::Inputs;

/// These functions skip texts, or need numbers. Each has the id that binary formulas use for it.
const FUNCTIONS: [(&str, u32); 7] = [
    ("COUNT", 0),
    ("SUM", 4),
    ("AVERAGE", 5),
    ("MIN", 6),
    ("MAX", 7),
    ("ABS", 24),
    ("ROUND", 27),
];

/// The attribute token of `CHOOSE` has this bit, and only that attribute has no fixed length.
const JUMP_TABLE: u8 = 0x04;

/// Says how many bytes a cell's address takes in a binary formula.
#[derive(Clone, Copy)]
pub(super) enum AddressSize {
    Xls = 4,
    Xlsb = 6,
}

/// Reads a formula such as `of:=SUM([.A1:.A3])/2`, in which each reference stands in brackets.
pub(super) fn of_ods(formula: &str) -> Inputs {
    static ARITHMETIC: LazyLock<Regex> = LazyLock::new(|| {
        let names = FUNCTIONS.iter().map(|(name, _)| name).join("|");
        let pattern = format!(r"^([a-z]+:)?=(\[[^\]]*\]|({names})\(|[-+*/^%();. 0-9])*$");
        Regex::new(&pattern).expect("the pattern is valid")
    });

    if ARITHMETIC.is_match(formula) {
        Inputs::Numbers
    } else {
        Inputs::AnyValues
    }
}

/// Reads the tokens of a binary formula, which MS-XLS and MS-XLSB call `rgce`.
pub(super) fn of_tokens(tokens: &[u8], address_size: AddressSize) -> Inputs {
    let mut tokens = Fields::new(tokens);

    while !tokens.rest.is_empty() {
        if !take_arithmetic_token(&mut tokens, address_size as usize) {
            return Inputs::AnyValues;
        }
    }
    Inputs::Numbers
}

/// Returns false if the next token is of any other kind.
fn take_arithmetic_token(tokens: &mut Fields, address_size: usize) -> bool {
    let is_listed = |id: u32| FUNCTIONS.iter().any(|&(_, listed)| listed == id);

    // From 0x20 on, a token comes in three classes, which differ only in two high bits.
    let kind = match tokens.byte() {
        kind @ ..0x20 => kind,
        kind => 0x20 | (kind & 0x1f),
    };

    let length = match kind {
        // This points to a shared formula, which has a record of its own.
        0x01 => 4,
        // These are the operators of numbers and of ranges, brackets, and an omitted argument.
        0x03..=0x07 | 0x0f..=0x16 => 0,
        // An attribute holds spaces, or is the short form of SUM.
        0x19 if tokens.byte() & JUMP_TABLE == 0 => 2,
        // These are a whole number and any other number.
        0x1e => 2,
        0x1f => 8,
        // These are calls. The second kind starts with its number of arguments.
        0x21 => return is_listed(tokens.short()),
        0x22 => return is_listed(tokens.skip(1).short()),
        // These announce a calculated range, whose tokens follow.
        0x26 => 6,
        0x29 => 2,
        // These are a cell and a range, first on this sheet and then on another one.
        0x24 | 0x2c => address_size,
        0x25 | 0x2d => 2 * address_size,
        0x3a => 2 + address_size,
        0x3b => 2 + 2 * address_size,
        _ => return false,
    };

    tokens.skip(length);
    true
}
