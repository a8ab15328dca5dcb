//! Keeps `--write` from putting plain text into a file whose name promises a picture.

use crate::base::Result;
use crate::command::Word;
use crate::formats::extension;

const PICTURE_EXTENSIONS: &[&str] = &[
    "avif", "bmp", "dot", "emf", "eps", "gif", "gv", "heic", "ico", "jpeg", "jpg", "pbm", "pdf",
    "pgm", "png", "ppm", "ps", "svg", "svgz", "tif", "tiff", "webp", "wmf",
];

/// Fails if the file's extension is that of a picture, unless it is one of the supported ones.
pub(crate) fn refuse_other_pictures(file: &Word, supported: &[&str]) -> Result<()> {
    let extension = extension(&file.path());
    let name = extension.as_str();

    if PICTURE_EXTENSIONS.contains(&name) && !supported.contains(&name) {
        let error = file.error(format!("this command cannot write .{name} pictures"));
        return Err(error.with_hint("write an .svg file, which every web browser can show"));
    }
    Ok(())
}
