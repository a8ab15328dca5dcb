//! Reads Netpbm bitmaps, both plain (P1) and raw (P4). A black pixel, which is 1, is a wall.

use crate::base::phrase::counted;
use crate::base::{Error, Result, bail, lines, progress, whole_number};
use crate::formats::Input;
use crate::walls::{Grid, Notation};

pub(super) fn is_recognised(start: &[u8]) -> bool {
    match start {
        [b'P', b'1'..=b'6', gap, ..] => gap.is_ascii_whitespace() || *gap == b'#',
        _ => false,
    }
}

pub(super) fn read(input: &Input, bytes: &[u8]) -> Result<Grid> {
    let mut parser = Parser { bytes, position: 0 };

    parser
        .grid()
        .map_err(|error| input.blame_line(parser.line(), error))
}

struct Parser<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Parser<'a> {
    fn grid(&mut self) -> Result<Grid> {
        let is_raw = match self.word() {
            b"P1" => false,
            b"P4" => true,
            b"P2" | b"P5" => bail!("this is a PGM picture; only black-and-white PBM holds a grid"),
            b"P3" | b"P6" => bail!("this is a PPM picture; only black-and-white PBM holds a grid"),
            _ => bail!("a PBM file starts with P1 or P4"),
        };
        let columns = self.number("width")?;
        let rows = self.number("height")?;
        Grid::check_size(rows, columns)?;

        let mut grid = Grid::new(columns, Notation::Digits)?;
        if is_raw {
            self.read_raw_rows(rows, &mut grid)?;
        } else {
            self.read_plain_rows(rows, &mut grid)?;
        }
        Ok(grid)
    }

    fn read_raw_rows(&self, rows: usize, grid: &mut Grid) -> Result<()> {
        let row_bytes = grid.columns().div_ceil(8);
        let needed = rows * row_bytes;

        // One blank ends the header, unless a Windows program has turned it into CRLF.
        let rest = &self.bytes[self.position..];
        let has_crlf = rest.starts_with(b"\r\n") && rest.len() == needed + 2;
        let gap = if has_crlf { 2 } else { 1 };
        let pixels = rest.get(gap..).unwrap_or_default();

        if pixels.len() < needed || !pixels[needed..].trim_ascii().is_empty() {
            let needed = counted(needed, "byte");
            bail!(
                "this size needs {needed} of pixels, but the file has {}",
                pixels.len()
            );
        }

        for row in pixels[..needed].chunks(row_bytes) {
            progress::report(grid.rows(), rows)?;

            // The first pixel of a byte is its highest bit.
            let bits = (0..grid.columns()).map(|column| row[column / 8] & (0x80 >> (column % 8)));
            grid.push_row(&bits.collect::<Vec<u8>>(), 0)?;
        }
        Ok(())
    }

    fn read_plain_rows(&mut self, rows: usize, grid: &mut Grid) -> Result<()> {
        let mut cells = Vec::new();

        // Pixels may be packed or spaced, and lines may break anywhere.
        loop {
            let word = self.word();
            if word.is_empty() {
                break;
            }

            for &pixel in word {
                if !matches!(pixel, b'0' | b'1') {
                    bail!("unknown character {:?}; expected 0 or 1", char::from(pixel));
                }
                if cells.is_empty() && grid.rows() == rows {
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
            let stated = counted(rows, "row");
            bail!(
                "the size says {stated}, but the pixels end in row {}",
                grid.rows() + 1
            );
        }
        Ok(())
    }

    fn number(&mut self, what: &str) -> Result<usize> {
        let word = str::from_utf8(self.word()).unwrap_or_default();

        match whole_number(word) {
            Some(number) => Ok(number as usize),
            None => Err(Error::new(format!("expected the bitmap's {what}"))),
        }
    }

    /// Returns the next word after any blanks and comments. The word is empty at the end of the
    /// file.
    fn word(&mut self) -> &'a [u8] {
        self.take_while(|byte| byte.is_ascii_whitespace());
        while self.bytes.get(self.position) == Some(&b'#') {
            self.take_while(|byte| byte != b'\n' && byte != b'\r');
            self.take_while(|byte| byte.is_ascii_whitespace());
        }

        self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'#')
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.position..];
        let length = rest.iter().take_while(|&&byte| is_wanted(byte)).count();

        self.position += length;
        &rest[..length]
    }

    /// Returns the number of the line that has the last word that was read.
    fn line(&self) -> usize {
        let read = self.bytes[..self.position].trim_ascii_end();
        lines::count_endings(&String::from_utf8_lossy(read)) + 1
    }
}
