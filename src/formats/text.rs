//! Bytes to text, and text to lines, the same way for every kind of file.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Input, Notes};
use crate::base::phrase::excerpt;
use crate::base::{Error, Result};

/// Takes the web's labels, and the Windows names that those lack.
pub(crate) fn encoding_named(name: &str) -> Result<&'static Encoding> {
    let label = match name.to_lowercase().as_str() {
        "cp949" | "uhc" | "ms949" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "latin-1" => "latin1",
        "utf16" => "utf-16",
        _ => name,
    };
    let unknown = || {
        Error::new(format_args!("{} is not an encoding", excerpt(name)))
            .with_hint("try utf-8, utf-16, cp949, shift_jis or windows-1252")
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
}

/// The encoding that a byte order mark or the user states, and the length of the mark.
pub(super) fn stated_encoding(
    start: &[u8],
    chosen: Option<&'static Encoding>,
) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(start).or(chosen.map(|encoding| (encoding, 0)))
}

pub(super) fn check_is_text(start: &[u8], chosen: Option<&'static Encoding>) -> Result<()> {
    let is_utf16 = stated_encoding(start, chosen)
        .is_some_and(|(encoding, _)| [UTF_16LE, UTF_16BE].contains(&encoding));
    if !is_utf16 && start.contains(&0) {
        return Err(Error::new("this is not a text file")
            .with_hint("for UTF-16 without a byte order mark, add --encoding utf-16le"));
    }
    Ok(())
}

/// The likeliest encoding of bytes that are not UTF-8. Guesses on little text often fail, so a note names it.
pub(super) fn guess(bytes: &[u8], input: &Input, notes: &mut Notes) -> &'static Encoding {
    let first_odd = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(
        &bytes[first_odd..bytes.len().min(first_odd + (1 << 20))],
        false,
    );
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
    encoding
}

pub(super) fn not_in(encoding: &'static Encoding) -> Error {
    Error::new(format_args!("this line is not valid {}", encoding.name()))
}

pub(super) fn decode(mut bytes: Vec<u8>, input: &Input, notes: &mut Notes) -> Result<String> {
    let (stated, mark) = stated_encoding(&bytes, input.encoding).unzip();
    bytes.drain(..mark.unwrap_or(0));
    if stated.is_none_or(|encoding| encoding == UTF_8) {
        match String::from_utf8(bytes) {
            Ok(text) => return Ok(text),
            Err(error) => bytes = error.into_bytes(),
        }
    }
    let encoding = stated.unwrap_or_else(|| guess(&bytes, input, notes));
    match encoding.decode_without_bom_handling(&bytes) {
        (text, false) => Ok(text.into_owned()),
        (text, true) => Err(input.blame_line(
            line_at(&text, text.find('\u{fffd}').unwrap_or(0)),
            not_in(encoding),
        )),
    }
}

/// Where the first line of `text` ends, and where the next one starts.
#[inline]
pub(crate) fn line_end(text: &[u8]) -> Option<(usize, usize)> {
    let end = memchr::memchr2(b'\n', b'\r', text)?;
    Some((
        end,
        end + 1 + usize::from(text[end] == b'\r' && text.get(end + 1) == Some(&b'\n')),
    ))
}

pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    crate::base::lines::numbered(text).map(|line| (line.number, line.text))
}

pub(super) use crate::base::lines::number_at as line_at;
