//! Turns a text file into text, in the encoding that it states or most likely has.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};

use super::encoding::{SAMPLE_BYTES, is_utf16};
use super::{Input, foreign};
use crate::base::{Error, Notes, Result, lines};

const MOST_GUESSED_BYTES: usize = 1 << 20;

impl Input {
    /// Reads the whole input as text.
    pub(crate) fn read_text(&self, notes: &mut Notes) -> Result<String> {
        let bytes = self.read_bytes(|start| check_is_text(start, self))?;
        decode(bytes, self, notes)
    }
}

/// Refuses a binary file, or a kind of file that cellsh does not read, by its first bytes.
pub(super) fn check_is_text(bytes: &[u8], input: &Input) -> Result<()> {
    let start = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    foreign::refuse(start)?;

    if start.contains(&0) && !stated_encoding(start, input).is_some_and(is_utf16) {
        return Err(Error::new("this is not a text file")
            .with_hint("for UTF-16 without a byte order mark, add --encoding utf-16le"));
    }
    Ok(())
}

/// Decodes a whole file.
pub(super) fn decode(bytes: Vec<u8>, input: &Input, notes: &mut Notes) -> Result<String> {
    let (text, _) = decode_naming_encoding(bytes, input, notes)?;
    Ok(text)
}

/// Returns a whole file as text, with the encoding that the file has.
pub(super) fn decode_naming_encoding(
    bytes: Vec<u8>,
    input: &Input,
    notes: &mut Notes,
) -> Result<(String, &'static Encoding)> {
    let (text, encoding, has_errors) = encoding_of(&bytes, true, input, notes)?.decode(&bytes);

    if has_errors {
        let fault = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(input.blame_line(lines::number_at(&text, fault), invalid_line(encoding)));
    }
    Ok((text.into_owned(), encoding))
}

pub(crate) fn invalid_line(encoding: &'static Encoding) -> Error {
    Error::new(format!("this line is not valid {}", encoding.name()))
}

/// Returns the encoding that a byte order mark states, or else the one that the user has named.
fn stated_encoding(start: &[u8], input: &Input) -> Option<&'static Encoding> {
    Encoding::for_bom(start)
        .map(|(encoding, _)| encoding)
        .or(input.encoding)
}

/// Returns the stated encoding, or else a guess. Guesses are often wrong, so a note names them.
pub(crate) fn encoding_of(
    bytes: &[u8],
    is_whole_file: bool,
    input: &Input,
    notes: &mut Notes,
) -> Result<&'static Encoding> {
    if let Some(encoding) = stated_encoding(bytes, input) {
        return Ok(encoding);
    }

    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return Ok(UTF_8);
    }
    check_is_text(bytes, input)?;

    // The detector is slow, and ASCII tells it nothing.
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let end = bytes.len().min(start + MOST_GUESSED_BYTES);
    detector.feed(&bytes[start..end], is_whole_file && end == bytes.len());
    let encoding = detector.guess(None, Utf8Detection::Allow);

    if encoding != UTF_8 {
        let name = if encoding == EUC_KR {
            "CP949 (EUC-KR)"
        } else {
            encoding.name()
        };
        notes.push(format!(
            "{} is not UTF-8; guessed the encoding {name} (--encoding overrides)",
            input.name
        ));
    }
    Ok(encoding)
}
