//! Turns a text with superscripts into plain text. A raised 3 after 1250 must not give 12503.

use crate::base::text;

#[derive(Default)]
pub(crate) struct RichText {
    text: String,
    /// Holds the raised text at the end, which the next run may continue.
    raised: String,
}

impl RichText {
    pub(crate) fn push(&mut self, run: &str, is_raised: bool) {
        if is_raised {
            self.raised += run;
        } else if !run.is_empty() {
            self.end_raised();
            self.text += run;
        }
    }

    pub(crate) fn finish(mut self) -> String {
        self.end_raised();
        self.text
    }

    /// Appends the raised text. Digits and signs have raised forms, and any other text follows a
    /// caret.
    fn end_raised(&mut self) {
        let raised = std::mem::take(&mut self.raised);
        let mark = raised.trim_start();
        self.text += &raised[..raised.len() - mark.len()];

        let all_raised: Option<String> = mark.chars().map(text::raised).collect();
        match all_raised {
            Some(characters) => self.text += &characters,
            None => self.text += &format!("^{mark}"),
        }
    }
}

/// Builds a text of the binary workbook formats, in which each run starts at a UTF-16 offset.
pub(crate) fn from_runs(units: &[u16], runs: impl IntoIterator<Item = Run>) -> String {
    let mut text = RichText::default();
    let mut current = Run {
        start: 0,
        is_raised: false,
    };

    for next in runs {
        let is_inside = (current.start..units.len()).contains(&next.start);
        if is_inside && next.is_raised != current.is_raised {
            let run = String::from_utf16_lossy(&units[current.start..next.start]);
            text.push(&run, current.is_raised);
            current = next;
        }
    }

    let last = String::from_utf16_lossy(&units[current.start..]);
    text.push(&last, current.is_raised);
    text.finish()
}

pub(crate) struct Run {
    pub(crate) start: usize,
    pub(crate) is_raised: bool,
}
