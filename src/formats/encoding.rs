//! Names encodings, and converts between bytes and text in a known encoding.

use std::borrow::Cow;
use std::io;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::base::phrase::excerpt;
use crate::base::{Error, Result};

/// This many bytes at the start of a file are enough to tell what kind of file it is.
pub(super) const SAMPLE_BYTES: usize = 4096;

/// Finds an encoding by its name. Both the web's labels and the Windows names are accepted.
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
    encoding
        .decode_without_bom_handling(&encode(text, encoding))
        .0
        == text
}

/// Decodes the start of a file, roughly but well enough to tell the file's kind.
pub(super) fn decode_start(bytes: &[u8], most: usize) -> Cow<'_, str> {
    let (text, _, _) = UTF_8.decode(&bytes[..bytes.len().min(most)]);
    text
}

/// Returns the encoding that the declaration at the start of an XML document names.
pub(super) fn declared_in_xml(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = decode_start(bytes, SAMPLE_BYTES);
    let Ok(Event::Decl(declaration)) = Reader::from_str(&start).read_event() else {
        return None;
    };

    let name = declaration.encoding()?.ok()?;
    named(&name).ok()
}

/// Decodes bytes and appends them to `text`. Returns whether all the bytes were valid.
pub(crate) fn append(
    decoder: &mut Decoder,
    bytes: &[u8],
    text: &mut String,
    is_last: bool,
) -> Result<bool> {
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    text.try_reserve(room.unwrap_or(0))
        .map_err(io::Error::from)?;

    let (result, _) = decoder.decode_to_string_without_replacement(bytes, text, is_last);
    Ok(result == DecoderResult::InputEmpty)
}
