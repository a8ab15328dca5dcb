//! Files in and out. A reader builds its whole result before anything is swapped into a session.

mod batches;
pub(crate) mod cells;
mod delimited;
pub(crate) mod encoding;
pub(crate) mod graph;
pub(crate) mod grid;
mod input;
pub(crate) mod lines;
pub(crate) mod table;

pub(crate) use input::{Input, Reader, extension};

pub(crate) use crate::base::Notes;

pub(crate) mod text {
    pub(crate) use super::encoding::named as encoding_named;
    pub(super) use super::encoding::{check_is_text, decode};
    pub(super) use crate::base::lines::number_at as line_at;

    pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
        crate::base::lines::numbered(text).map(|line| (line.number, line.text))
    }

    pub(crate) fn line_end(text: &[u8]) -> Option<(usize, usize)> {
        let end = memchr::memchr2(b'\n', b'\r', text)?;
        Some((end, end + 1 + usize::from(text[end..].starts_with(b"\r\n"))))
    }
}
