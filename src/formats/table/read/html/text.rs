//! Finds the text that a browser shows in an element.

use scraper::{ElementRef, Html, Node};

use crate::formats::draft::rich_text::RichText;

/// The names are separated by spaces.
const BLOCKS: &str = "address article aside blockquote caption center dd details dir div dl dt \
                      fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr \
                      legend li main menu nav ol p pre section summary table tr ul";
const UNSHOWN: &str = "audio canvas datalist desc iframe noembed noframes noscript object rp rt \
                       script style template title video";

pub(super) fn name(element: ElementRef<'_>) -> &str {
    element.value().name()
}

fn is_among(element: ElementRef, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name(element))
}

pub(super) fn has_style(element: ElementRef, declaration: &str) -> bool {
    element.attr("style").is_some_and(|style| {
        let packed: String = style.split_ascii_whitespace().collect();
        packed.to_lowercase().contains(declaration)
    })
}

pub(super) fn is_hidden(element: ElementRef) -> bool {
    element.attr("hidden").is_some() || has_style(element, "display:none")
}

fn keeps_spaces(element: ElementRef) -> bool {
    name(element) == "pre" || has_style(element, "white-space:pre-wrap")
}

/// Says how a text is read. The elements around the text decide that.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    /// Excel's pages hide the part of a text that does not fit its column, but that part still
    /// belongs to the value.
    pub(super) is_from_excel: bool,
    pub(super) leaves_out_tables: bool,
    keeps_spaces: bool,
    is_raised: bool,
}

impl Setting {
    pub(super) fn of_page(page: &Html) -> Self {
        let mut namespaces = page.root_element().value().attrs();

        Self {
            is_from_excel: namespaces.any(|(_, name)| name.ends_with(":office:excel")),
            ..Self::default()
        }
    }

    pub(super) fn inside(mut self, element: ElementRef) -> Self {
        self.keeps_spaces |= keeps_spaces(element);
        self.is_raised |= name(element) == "sup" || has_style(element, "vertical-align:super");
        self
    }

    fn shows(self, element: ElementRef) -> bool {
        match name(element) {
            "span" if self.is_from_excel => true,
            "table" if self.leaves_out_tables => false,
            "option" => is_chosen(element),
            _ => !is_among(element, UNSHOWN) && !is_hidden(element),
        }
    }
}

/// Returns whether a closed drop-down list shows this option. It shows its selected option, or else
/// its first.
fn is_chosen(option: ElementRef) -> bool {
    if option.attr("selected").is_some() {
        return true;
    }

    let is_first = !option.prev_siblings().any(|node| node.value().is_element());
    let mut others = option.next_siblings().filter_map(ElementRef::wrap);
    is_first && others.all(|other| other.attr("selected").is_none())
}

/// Describes what is still to be read. The tasks are kept on a stack, because a page may nest too
/// deeply for recursion.
enum Task<'a> {
    Text(&'a str, Setting),
    Element(ElementRef<'a>, Setting),
    EndOfBlock,
}

pub(super) fn shown_text(element: ElementRef, outer: Setting) -> String {
    let mut shown = ShownText::default();
    let mut tasks = Vec::new();
    push_children(element, outer, &mut tasks);

    while let Some(task) = tasks.pop() {
        match task {
            Task::Text(text, setting) => shown.add(text, setting),
            Task::EndOfBlock => shown.gap = Some('\n'),
            Task::Element(element, setting) if !setting.shows(element) => {}
            Task::Element(element, setting) => {
                match name(element) {
                    "br" => shown.break_line(),
                    "td" | "th" => shown.add_space(),
                    _ if is_among(element, BLOCKS) => {
                        shown.gap = Some('\n');
                        tasks.push(Task::EndOfBlock);
                    }
                    _ => {}
                }
                push_children(element, setting, &mut tasks);
            }
        }
    }

    let text = shown.text.finish();
    if outer.inside(element).keeps_spaces {
        text
    } else {
        text.trim().to_owned()
    }
}

fn push_children<'a>(parent: ElementRef<'a>, outer: Setting, tasks: &mut Vec<Task<'a>>) {
    let setting = outer.inside(parent);

    for child in parent.children().rev() {
        if let Node::Text(text) = child.value() {
            tasks.push(Task::Text(text, setting));
        } else if let Some(element) = ElementRef::wrap(child) {
            tasks.push(Task::Element(element, setting));
        }
    }
}

#[derive(Default)]
struct ShownText {
    text: RichText,
    is_within_line: bool,
    /// Holds a space or a line break that is only shown if there is text both before and after it.
    gap: Option<char>,
}

impl ShownText {
    fn add(&mut self, text: &str, setting: Setting) {
        for character in text.chars() {
            if character.is_ascii_whitespace() && !setting.keeps_spaces {
                self.add_space();
                continue;
            }

            if let Some(gap) = self.gap.take()
                && self.is_within_line
            {
                self.push(gap, setting.is_raised);
            }
            self.push(character, setting.is_raised);
        }
    }

    fn add_space(&mut self) {
        self.gap.get_or_insert(' ');
    }

    fn break_line(&mut self) {
        self.gap = None;
        self.push('\n', false);
    }

    fn push(&mut self, character: char, is_raised: bool) {
        self.text
            .push(character.encode_utf8(&mut [0; 4]), is_raised);
        self.is_within_line = character != '\n';
    }
}
