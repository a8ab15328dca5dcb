//! Bytes to text, the same way for every kind of file.

use std::borrow::Cow;
use std::io;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::Reader;
use quick_xml::events::Event;

use super::{Input, foreign};
use crate::base::phrase::excerpt;
use crate::base::{Error, Notes, Result, bail, lines};

/// How much of a file's start is enough to tell what kind of file it is.
pub(super) const SAMPLE_BYTES: usize = 4096;
const MOST_GUESSED_BYTES: usize = 1 << 20;
/// Fewer bytes than this may be half a byte order mark, or half a character.
const FRAGMENT_BYTES: usize = 16;

/// Takes the web's labels, and the Windows names that those lack.
pub(crate) fn named(name: &str) -> Result<&'static Encoding> {
    let label = match name.to_lowercase().as_str() {
        "cp949" | "uhc" | "ms949" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "latin-1" => "latin1",
        "utf16" => "utf-16",
        _ => name,
    };

    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::new(format!("{} is not an encoding", excerpt(name)))
            .with_hint("try utf-8, utf-16, cp949, shift_jis or windows-1252")
    })
}

/// Refuses a binary or foreign file by its first bytes.
pub(super) fn check_is_text(bytes: &[u8], input: &Input) -> Result<()> {
    let start = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    foreign::refuse(start)?;

    if start.contains(&0) && !stated_encoding(start, input).is_some_and(is_utf16) {
        return Err(Error::new("this is not a text file")
            .with_hint("for UTF-16 without a byte order mark, add --encoding utf-16le"));
    }
    Ok(())
}

/// A whole file as text.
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
    // Plain UTF-8 is text already, and a large grid should not be copied.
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

pub(super) fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// The text must only have characters for which [`can_encode`] is true.
pub(super) fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    // The library reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        let (bytes, _, _) = encoding.encode(text);
        bytes
    }
}

/// Returns whether the text reads back the same from a file in this encoding.
pub(super) fn can_encode(text: &str, encoding: &'static Encoding) -> bool {
    in_code_page(&encode(text, encoding), encoding) == text
}

/// The start of a file, well enough to tell its kind.
pub(super) fn glimpse(bytes: &[u8], most: usize) -> Cow<'_, str> {
    let (text, _, _) = UTF_8.decode(&bytes[..bytes.len().min(most)]);
    text
}

/// Text as workbooks from before Unicode store it.
pub(super) fn in_code_page(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    text.into_owned()
}

/// Decodes a workbook's XML piece by piece, in the encoding that the XML states.
#[derive(Default)]
pub(super) struct PartDecoder {
    /// The first piece decides which decoder this is.
    decoder: Option<Decoder>,
}

impl PartDecoder {
    pub(super) fn decode(&mut self, bytes: &[u8], text: &mut String, is_last: bool) -> Result<()> {
        let decoder = self.decoder.get_or_insert_with(|| {
            // A declaration that can be read as ASCII is not in UTF-16, whatever it says. The
            // decoder itself follows a byte order mark.
            let declared = declared_in_xml(bytes).unwrap_or(UTF_8);
            declared.output_encoding().new_decoder()
        });

        if !append(decoder, bytes, text, is_last)? {
            let name = decoder.encoding().name();
            bail!("a part of the workbook is not valid {name}");
        }
        Ok(())
    }
}

/// Returns the encoding that the declaration at the start of an XML document names.
pub(super) fn declared_in_xml(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = glimpse(bytes, SAMPLE_BYTES);
    let Ok(Event::Decl(declaration)) = Reader::from_str(&start).read_event() else {
        return None;
    };

    let name = declaration.encoding()?.ok()?;
    named(&name).ok()
}

/// Returns whether all of it was valid.
fn append(decoder: &mut Decoder, bytes: &[u8], text: &mut String, is_last: bool) -> Result<bool> {
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    text.try_reserve(room.unwrap_or(0))
        .map_err(io::Error::from)?;

    let (result, _) = decoder.decode_to_string_without_replacement(bytes, text, is_last);
    Ok(result == DecoderResult::InputEmpty)
}

/// Decodes a file piece by piece. After an error, the text holds all that came before the fault.
#[derive(Default)]
pub(crate) struct TextDecoder {
    /// `None` while the text is ASCII, and so could be in any encoding.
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

    /// Appends the rest, at the end of the file.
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

/// The encoding that a byte order mark states, or else the user.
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

/// UTF-8 if the bytes are that, else a guess. Guesses often fail, so a note names it.
fn detect(
    bytes: &[u8],
    is_last: bool,
    input: &Input,
    notes: &mut Notes,
) -> Result<&'static Encoding> {
    let is_utf8 = match str::from_utf8(bytes) {
        Ok(_) => true,
        // The piece may merely end within a character.
        Err(error) => error.error_len().is_none() && !is_last,
    };
    if is_utf8 {
        return Ok(UTF_8);
    }
    check_is_text(bytes, input)?;

    // ASCII says nothing about the encoding, apart from the word that the first other byte is in.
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
