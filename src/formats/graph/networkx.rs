//! Reads NetworkX's edge lists, whose lines end with a dictionary: `a b {'weight': 1}`.

use super::header::WEIGHT_NAMES;
use super::rows::is_remark;
use crate::base::{Notes, lines};
use crate::formats::Input;

/// Returns the same lines with a weight in place of each dictionary, or `None` for any other kind
/// of file. `chosen` is the attribute that the user has named as the weight.
pub(super) fn with_plain_weights(
    input: &Input,
    text: &str,
    chosen: Option<&str>,
    notes: &mut Notes,
) -> Option<String> {
    let mut edges = lines::split(text).filter(|line| !line.trim().is_empty() && !is_remark(line));
    edges.next().and_then(split_dictionary)?;

    let mut usual = WEIGHT_NAMES.iter().copied();
    let key = chosen.or_else(|| usual.find(|name| text.contains(&format!("'{name}':"))));
    let label = format!("'{}':", key.unwrap_or("weight"));

    let mut plain = String::new();
    let mut has_weights = false;
    for line in lines::split(text) {
        if let Some((ends, dictionary)) = split_dictionary(line) {
            // As in NetworkX, an edge without a weight has the weight 1.
            let weight = value_after(&label, dictionary);
            has_weights |= weight.is_some();
            plain += &format!("{ends}{}\n", weight.unwrap_or("1"));
        } else {
            plain += &format!("{line}\n");
        }
    }

    let name = &input.name;
    notes.push(match key {
        Some(key) if has_weights => format!("{name}: the weights are NetworkX's attribute {key}"),
        _ => format!(
            "{name}: every weight is 1; to use a NetworkX attribute as the weight, name it with \
             --weight-column"
        ),
    });
    Some(plain)
}

/// Returns the text before the dictionary, and the text inside it.
fn split_dictionary(line: &str) -> Option<(&str, &str)> {
    let (ends, inside) = line.trim_end().strip_suffix('}')?.split_once('{')?;

    let is_dictionary = inside.is_empty() || inside.starts_with('\'');
    if is_dictionary && ends.ends_with([' ', '\t', ',', ';']) {
        Some((ends, inside))
    } else {
        None
    }
}

/// Returns the value after a label in a dictionary. NumPy writes its numbers as `np.float64(1.5)`.
fn value_after<'a>(label: &str, dictionary: &'a str) -> Option<&'a str> {
    let (_, rest) = dictionary.split_once(label)?;
    let value = rest.split([',', ')']).next()?;
    let number = value.rsplit('(').next()?;

    Some(number.trim_matches([' ', '\'']))
}
