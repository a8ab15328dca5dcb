//! Recognises the kinds of file that people try to open but cellsh does not read. The error names
//! the kind.

use super::encoding;
use crate::base::{Error, Result};

const SAVE_AS_XLSX: &str = "save it as xlsx in a spreadsheet program";
const SAVE_AS_PBM: &str = "a picture of a grid can be read once it is converted to PBM";
const UNPACK: &str = "unpack it first";

struct Foreign {
    name: &'static str,
    way_out: &'static str,
}

/// Fails if these first bytes belong to a kind of file that cellsh does not read.
pub(super) fn refuse(start: &[u8]) -> Result<()> {
    let text = encoding::decode_start(start, encoding::SAMPLE_BYTES);

    match binary_kind(start).or_else(|| markup_kind(text.trim_start())) {
        Some(Foreign { name, way_out }) => Err(Error::new(format!(
            "this is {name}, which cellsh does not read"
        ))
        .with_hint(way_out)),
        None => Ok(()),
    }
}

fn binary_kind(start: &[u8]) -> Option<Foreign> {
    let (name, way_out) = match start {
        [0x09, 0x00, 4, 0, ..] => ("an Excel 2 worksheet", SAVE_AS_XLSX),
        [0x09, 0x02, _, 0, ..] => ("an Excel 3 worksheet", SAVE_AS_XLSX),
        [0x09, 0x04, _, 0, ..] => ("an Excel 4 worksheet", SAVE_AS_XLSX),
        [0x09, 0x08, _, 0, ..] => ("Excel's records without their container", SAVE_AS_XLSX),
        [0x89, b'P', b'N', b'G', ..] => ("a PNG picture", SAVE_AS_PBM),
        [0xff, 0xd8, 0xff, ..] => ("a JPEG picture", SAVE_AS_PBM),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ("a GIF picture", SAVE_AS_PBM),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => ("a BMP picture", SAVE_AS_PBM),
        [b'P', b'2' | b'5', b'\n' | b'\r', b'#' | b'1'..=b'9', ..] => {
            ("a PGM picture", SAVE_AS_PBM)
        }
        [0x1f, 0x8b, ..] => ("a gzip archive", UNPACK),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("a PDF document", "copy its table into a CSV file"),
        _ => return None,
    };
    Some(Foreign { name, way_out })
}

fn markup_kind(start: &str) -> Option<Foreign> {
    let lower = start.to_ascii_lowercase();
    let is_xml = lower.starts_with('<') && !lower.contains("<html");
    let has_mail_headers = lower
        .lines()
        .take(10)
        .any(|line| line.starts_with("mime-version:"));

    let name = if is_xml && lower.contains("urn:schemas-microsoft-com:office:spreadsheet") {
        "an XML Spreadsheet 2003"
    } else if is_xml && lower.contains("<office:document") {
        "a flat OpenDocument file"
    } else if has_mail_headers && lower.contains("multipart/") {
        "an MHTML web archive"
    } else if start.starts_with("ID;P") && start.contains("\nC;") {
        "a SYLK spreadsheet"
    } else {
        return None;
    };
    Some(Foreign {
        name,
        way_out: SAVE_AS_XLSX,
    })
}
