//! How spreadsheets show numbers and dates, and how they read them from text.
//!
//! | Part | Job |
//! |---|---|
//! | `number_format` | shows a number in a format code such as `#,##0.00` |
//! | `clock` | reads a time |
//! | `typed` | reads what someone types into a cell |
//! | `fields` | decides which stored texts and fields of text files count as numbers or dates |

mod clock;
pub(crate) mod fields;
pub(crate) mod number_format;
pub(crate) mod typed;

pub(crate) use clock::{Clock, DAY_SECONDS};
pub(crate) use number_format::NumberFormat;
