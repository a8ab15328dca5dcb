//! Netpbm bitmaps, plain (P1) and raw (P4). Black, which is 1, is a wall.

use super::count;
use crate::base::progress;
use crate::base::{Error, Result, bail};
use crate::formats::{Input, text};
use crate::walls::{Grid, Notation};

pub(super) fn is_recognised(start: &[u8]) -> bool {
    matches!(start, [b'P', b'1'..=b'6', gap, ..] if gap.is_ascii_whitespace() || *gap == b'#')
}

pub(super) fn read(input: &Input, bytes: &[u8]) -> Result<Grid> {
    let mut reader = Reader { bytes, at: 0 };
    reader.grid().map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..reader.at]);
        input.blame_line(text::line_at(&before, before.trim_end().len()), error)
    })
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn grid(&mut self) -> Result<Grid> {
        let is_raw = match self.word() {
            b"P1" => false,
            b"P4" => true,
            _ => bail!("only the black-and-white formats P1 and P4 hold a grid"),
        };
        let (columns, rows) = (self.number("width")?, self.number("height")?);
        Grid::check_size(rows, columns)?;
        let mut grid = Grid::new(columns, Notation::Digits)?;
        if is_raw {
            self.raw_rows(rows, &mut grid)
        } else {
            self.plain_rows(rows, &mut grid)
        }
        .map(|()| grid)
    }

    fn raw_rows(&self, rows: usize, grid: &mut Grid) -> Result<()> {
        let (row_bytes, rest) = (grid.columns().div_ceil(8), &self.bytes[self.at..]);
        // One blank ends the header, unless a Windows program made it CRLF.
        let has_crlf = rest.starts_with(b"\r\n") && rest.len() == rows * row_bytes + 2;
        let pixels = rest.get(1 + usize::from(has_crlf)..).unwrap_or_default();
        if pixels.len() < rows * row_bytes || !pixels[rows * row_bytes..].trim_ascii().is_empty() {
            bail!(
                "this size needs {} bytes of pixels, but the file has {}",
                rows * row_bytes,
                pixels.len()
            );
        }
        for (done, row) in pixels.chunks(row_bytes).take(rows).enumerate() {
            progress::report(done, rows)?;
            let cells: Vec<u8> = (0..grid.columns())
                .map(|column| row[column / 8] >> (7 - column % 8) & 1)
                .collect();
            grid.push_row(&cells, 0)?;
        }
        Ok(())
    }

    fn plain_rows(&mut self, rows: usize, grid: &mut Grid) -> Result<()> {
        let mut cells = Vec::new();
        while let word @ [_, ..] = self.word() {
            for &pixel in word {
                if !matches!(pixel, b'0' | b'1') {
                    bail!("unknown character {:?}; expected 0 or 1", char::from(pixel));
                } else if cells.is_empty() && grid.rows() == rows {
                    bail!("there are more pixels than the size says");
                }
                cells.push(pixel);
                if cells.len() == grid.columns() {
                    progress::report(grid.rows(), rows)?;
                    grid.push_row(&cells, b'0')?;
                    cells.clear();
                }
            }
        }
        if grid.rows() < rows {
            bail!(
                "the size says {rows} rows, but the pixels end in row {}",
                grid.rows() + 1
            );
        }
        Ok(())
    }

    fn number(&mut self, what: &str) -> Result<usize> {
        str::from_utf8(self.word())
            .ok()
            .and_then(count)
            .ok_or_else(|| Error::new(format_args!("expected the bitmap's {what}")))
    }

    /// The next word after any blanks and comments; empty at the end.
    fn word(&mut self) -> &'a [u8] {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            if self.bytes.get(self.at) != Some(&b'#') {
                return self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'#');
            }
            self.take_while(|byte| byte != b'\n' && byte != b'\r');
        }
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.at;
        self.at += self.bytes[start..]
            .iter()
            .take_while(|&&byte| wanted(byte))
            .count();
        &self.bytes[start..self.at]
    }
}
