//! Parses a page into a tree. It works piece by piece, so that Ctrl-C and the limits can stop it.

use encoding_rs::{Encoding, UTF_8};
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, Parser, TokenizerResult};
use scraper::{Html, HtmlTreeSink};

use crate::base::phrase::grouped;
use crate::base::{Error, Notes, Result, memory, progress};
use crate::formats::decoding;
use crate::formats::{Input, encoding};

/// A page's encoding must be declared within this many bytes.
const HEAD_BYTES: usize = 16 << 10;
/// One tag can make thousands of elements, so the limits are checked after each small piece.
const PIECE_BYTES: usize = 256;
/// The parser reopens every unclosed `<font>` or `<b>` in each new block. A page may make this
/// many elements more than it has bytes.
const SPARE_ELEMENTS: usize = 500_000;
/// The parser's time grows with the square of the depth.
const DEEPEST: usize = 10_000;
const ELEMENT_BYTES: usize = 256;

pub(super) fn parse(input: &Input, bytes: Vec<u8>, notes: &mut Notes) -> Result<Html> {
    let stated = input.encoding.or_else(|| declared_encoding(&bytes));
    let text = decoding::decode(bytes, &input.with_encoding(stated), notes)?;

    parse_text(&text).map_err(|error| input.blame(error))
}

fn new_parser() -> Parser<HtmlTreeSink> {
    let sink = HtmlTreeSink::new(Html::new_document());
    html5ever::parse_document(sink, ParseOpts::default())
}

/// Returns the encoding that the page declares. The parser stops at each `<meta>` that names one.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    // Pages are often converted to UTF-8 with their old declaration left in.
    if str::from_utf8(bytes).is_ok() {
        return None;
    }

    let parser = new_parser();
    let head = encoding::decode_start(bytes, HEAD_BYTES);
    parser.input_buffer.push_back(head.as_ref().into());

    loop {
        match parser.tokenizer.feed(&parser.input_buffer) {
            TokenizerResult::Done => return None,
            TokenizerResult::EncodingIndicator(label) => {
                let declared = encoding::named(&label).ok();
                return declared.filter(|encoding| encoding.output_encoding() != UTF_8);
            }
            TokenizerResult::Script(_) => {}
        }
    }
}

fn parse_text(text: &str) -> Result<Html> {
    let mut parser = new_parser();
    let mut done = 0;
    let mut elements = 0;

    while done < text.len() {
        let end = text.ceil_char_boundary(done + PIECE_BYTES);
        parser.process(text[done..end].into());
        done = end;

        let page = parser.tokenizer.sink.sink.0.borrow();
        let added = page.tree.nodes().len() - elements;
        elements += added;
        check_limits(&page, done)?;

        // The elements are in one list, which needs room to double in size.
        memory::count(added * ELEMENT_BYTES);
        if (elements - added).checked_ilog2() < elements.checked_ilog2() {
            memory::require(3 * elements * ELEMENT_BYTES)?;
        }
        progress::report(done, text.len())?;
    }
    Ok(parser.finish())
}

fn check_limits(page: &Html, bytes_read: usize) -> Result<()> {
    let newest = page.tree.nodes().next_back();
    let is_too_deep = newest.is_some_and(|node| node.ancestors().nth(DEEPEST).is_some());

    let limit = if is_too_deep {
        format!("{} elements within each other", grouped(DEEPEST))
    } else if page.tree.nodes().len() > bytes_read + SPARE_ELEMENTS {
        format!("{} reopened elements", grouped(SPARE_ELEMENTS))
    } else {
        return Ok(());
    };
    Err(Error::new(format!("past the limit of {limit} in a page"))
        .with_hint("the page has many tags that are never closed"))
}
