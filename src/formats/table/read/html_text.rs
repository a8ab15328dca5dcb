//! The text that a browser shows in an element.

use scraper::{ElementRef, Node};

const BLOCKS: &[&str] = &[
    "p", "div", "li", "tr", "pre", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6",
];
const UNSHOWN: &[&str] = &["script", "style", "template"];

pub(super) fn name(element: ElementRef<'_>) -> &str {
    element.value().name()
}

pub(super) fn keeps_spaces(element: ElementRef) -> bool {
    name(element) == "pre" || has_style(element, "white-space:pre-wrap")
}

fn has_style(element: ElementRef, declaration: &str) -> bool {
    let style = element.attr("style").unwrap_or_default();
    style.replace(' ', "").to_lowercase().contains(declaration)
}

fn is_shown(element: ElementRef) -> bool {
    !UNSHOWN.contains(&name(element))
        && element.attr("hidden").is_none()
        && !has_style(element, "display:none")
}

/// What is still to be read. It is kept on a stack, since a page may nest deeper than calls can.
enum Task<'a> {
    Text {
        text: &'a str,
        verbatim: bool,
    },
    Element {
        element: ElementRef<'a>,
        verbatim: bool,
    },
    EndOfBlock,
}

/// `verbatim` says that an ancestor keeps spaces.
pub(super) fn shown_text(element: ElementRef, verbatim: bool) -> String {
    let mut shown = ShownText::default();
    let mut tasks = Vec::new();
    push_children(element, verbatim, &mut tasks);

    while let Some(task) = tasks.pop() {
        match task {
            Task::Text { text, verbatim } => shown.add(text, verbatim),
            Task::EndOfBlock => shown.gap = Some('\n'),
            Task::Element { element, .. } if !is_shown(element) => {}
            Task::Element { element, verbatim } => {
                match name(element) {
                    "br" => shown.break_line(),
                    "td" | "th" => shown.add_space(),
                    other if BLOCKS.contains(&other) => {
                        shown.gap = Some('\n');
                        tasks.push(Task::EndOfBlock);
                    }
                    _ => {}
                }
                push_children(element, verbatim, &mut tasks);
            }
        }
    }

    if verbatim || keeps_spaces(element) {
        shown.text
    } else {
        shown.text.trim().to_owned()
    }
}

fn push_children<'a>(parent: ElementRef<'a>, verbatim: bool, tasks: &mut Vec<Task<'a>>) {
    let verbatim = verbatim || keeps_spaces(parent);

    for child in parent.children().rev() {
        if let Node::Text(text) = child.value() {
            tasks.push(Task::Text { text, verbatim });
        } else if let Some(element) = ElementRef::wrap(child) {
            tasks.push(Task::Element { element, verbatim });
        }
    }
}

#[derive(Default)]
struct ShownText {
    text: String,
    /// A space or a break that shows only if more text follows on a line that has some.
    gap: Option<char>,
}

impl ShownText {
    fn add(&mut self, text: &str, verbatim: bool) {
        for character in text.chars() {
            if character.is_ascii_whitespace() && !verbatim {
                self.add_space();
                continue;
            }

            let is_line_empty = self.text.is_empty() || self.text.ends_with('\n');
            if let Some(gap) = self.gap.take()
                && !is_line_empty
            {
                self.text.push(gap);
            }
            self.text.push(character);
        }
    }

    fn add_space(&mut self) {
        self.gap.get_or_insert(' ');
    }

    fn break_line(&mut self) {
        self.gap = None;
        self.text.push('\n');
    }
}
