//! Turns a text file into text, in the encoding that it states or most likely has.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, EUC_KR, Encoding, UTF_8};

use super::encoding::{SAMPLE_BYTES, append, is_utf16};
use super::{Input, foreign};
use crate::base::{Error, Notes, Result, bail, lines};

const MOST_GUESSED_BYTES: usize = 1 << 20;
/// Fewer bytes than this may be half a byte order mark, or half a character.
const FRAGMENT_BYTES: usize = 16;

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
    mut bytes: Vec<u8>,
    input: &Input,
    notes: &mut Notes,
) -> Result<(String, &'static Encoding)> {
    // Plain UTF-8 needs no decoding, and a large grid should not be copied.
    if stated_encoding(&bytes, input).is_none() {
        match String::from_utf8(bytes) {
            Ok(text) => return Ok((text, UTF_8)),
            Err(error) => bytes = error.into_bytes(),
        }
    }

    let mut decoder = TextDecoder::default();
    let mut text = String::new();
    decoder.undecoded = bytes;
    match decoder.finish(input, &mut text, notes) {
        Ok(()) => Ok((
            text,
            decoder.decoder.as_ref().map_or(UTF_8, Decoder::encoding),
        )),
        Err(error) => Err(input.blame_line(lines::number_at(&text, text.len()), error)),
    }
}

/// Decodes a file piece by piece. After an error, the text holds all that came before the fault.
#[derive(Default)]
pub(crate) struct TextDecoder {
    /// This is `None` while the text is ASCII, because it could still be in any encoding.
    decoder: Option<Decoder>,
    is_started: bool,
    undecoded: Vec<u8>,
}

impl TextDecoder {
    /// Appends what can be decoded so far to `text`.
    pub(crate) fn feed(
        &mut self,
        bytes: &[u8],
        input: &Input,
        text: &mut String,
        notes: &mut Notes,
    ) -> Result<()> {
        self.undecoded.extend_from_slice(bytes);
        if self.decoder.is_none() && is_fragment(&self.undecoded) {
            return Ok(());
        }

        self.decode(false, input, text, notes)
    }

    /// Appends the rest of the text at the end of the file.
    pub(crate) fn finish(
        &mut self,
        input: &Input,
        text: &mut String,
        notes: &mut Notes,
    ) -> Result<()> {
        self.decode(true, input, text, notes)
    }

    fn decode(
        &mut self,
        is_last: bool,
        input: &Input,
        text: &mut String,
        notes: &mut Notes,
    ) -> Result<()> {
        let bytes = std::mem::take(&mut self.undecoded);

        if !self.is_started {
            self.is_started = true;
            self.decoder =
                stated_encoding(&bytes, input).map(Encoding::new_decoder_with_bom_removal);
        }
        if self.decoder.is_none() && !bytes.is_ascii() {
            let encoding = detect(&bytes, is_last, input, notes)?;
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }

        let mut ascii = UTF_8.new_decoder_without_bom_handling();
        let decoder = self.decoder.as_mut().unwrap_or(&mut ascii);
        if !append(decoder, &bytes, text, is_last)? {
            bail!("this line is not valid {}", decoder.encoding().name());
        }
        Ok(())
    }
}

/// Returns the encoding that a byte order mark states, or else the one that the user has named.
fn stated_encoding(start: &[u8], input: &Input) -> Option<&'static Encoding> {
    match Encoding::for_bom(start) {
        Some((encoding, _)) => Some(encoding),
        None => input.encoding,
    }
}

fn is_fragment(bytes: &[u8]) -> bool {
    let has_line_ending = bytes.contains(&b'\n') || bytes.contains(&b'\r');
    bytes.len() < FRAGMENT_BYTES && !bytes.is_ascii() && !has_line_ending
}

/// Returns UTF-8 if the bytes are valid UTF-8, and otherwise guesses. Guesses are often wrong, so a
/// note names the guess.
fn detect(
    bytes: &[u8],
    is_last: bool,
    input: &Input,
    notes: &mut Notes,
) -> Result<&'static Encoding> {
    let is_utf8 = match str::from_utf8(bytes) {
        Ok(_) => true,
        // The piece may only have ended in the middle of a character.
        Err(error) => error.error_len().is_none() && !is_last,
    };
    if is_utf8 {
        return Ok(UTF_8);
    }
    check_is_text(bytes, input)?;

    // ASCII says nothing about the encoding, so the guess starts just before the first other byte.
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let end = bytes.len().min(start + MOST_GUESSED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], false);
    let encoding = detector.guess(None, Utf8Detection::Deny);

    let name = if encoding == EUC_KR {
        "CP949 (EUC-KR)"
    } else {
        encoding.name()
    };
    notes.push(format!(
        "{} is not UTF-8; guessed the encoding {name} (--encoding overrides)",
        input.name
    ));
    Ok(encoding)
}
