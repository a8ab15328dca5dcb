//! Holds the nodes' names, and their order.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use super::Node;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Nodes {
    /// The nodes have consecutive numbers, which start at 0 or 1.
    Numbered { first: u32, count: usize },
    /// The nodes have distinct names, in the order that [`Nodes::sorted`] gives them.
    Named(Vec<String>),
}

impl Nodes {
    /// A table of hops shows this for the path from a node to itself.
    pub(crate) const DIAGONAL: &str = "-";

    /// Sorts distinct names. They sort as numbers if all are whole numbers, and otherwise by code
    /// point. Also returns the node that each name has become.
    pub(crate) fn sorted(names: Vec<String>) -> (Self, Vec<Node>) {
        let are_numbers = names.iter().all(|name| is_whole_number(name));
        let mut ranked: Vec<(String, usize)> = names.into_iter().zip(0..).collect();
        if are_numbers {
            ranked.sort_unstable_by(|(a, _), (b, _)| compare_numbers(a, b).then(a.cmp(b)));
        } else {
            ranked.sort_unstable();
        }

        let mut node_of = vec![0; ranked.len()];
        let mut sorted = Vec::with_capacity(ranked.len());
        for (name, given_position) in ranked {
            node_of[given_position] = sorted.len() as Node;
            sorted.push(name);
        }

        (Self::Named(sorted), node_of)
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbered { count, .. } => *count,
            Self::Named(names) => names.len(),
        }
    }

    pub(crate) fn all(&self) -> Range<Node> {
        0..self.len() as Node
    }

    pub(crate) fn are_named(&self) -> bool {
        matches!(self, Self::Named(_))
    }

    /// Returns the names. The list is empty if the nodes are only numbered.
    pub(crate) fn names(&self) -> &[String] {
        match self {
            Self::Numbered { .. } => &[],
            Self::Named(names) => names,
        }
    }

    pub(crate) fn name(&self, node: Node) -> Cow<'_, str> {
        match self {
            Self::Numbered { first, .. } => (first + node).to_string().into(),
            Self::Named(names) => names[node as usize].as_str().into(),
        }
    }

    /// Returns a node's name as a field of a tab-separated line.
    pub(crate) fn escaped_name(&self, node: Node) -> Cow<'_, str> {
        let name = self.name(node);
        if !name.contains(['\t', '\n', '\r']) {
            return name;
        }

        name.replace('\t', "\\t")
            .replace('\n', "\\n")
            .replace('\r', "\\r")
            .into()
    }

    /// Returns what a table shows where there is no path. Among names that is the empty text,
    /// because `x` could be a name.
    pub(crate) fn no_path(&self) -> &'static str {
        if self.are_named() { "" } else { "x" }
    }

    pub(crate) fn find(&self, name: &str) -> Option<Node> {
        match self {
            Self::Numbered { first, .. } => {
                let number: u32 = name.parse().ok()?;
                let node = number.checked_sub(*first)?;
                if self.all().contains(&node) {
                    Some(node)
                } else {
                    None
                }
            }
            Self::Named(names) => {
                let position = names.iter().position(|known| known == name)?;
                Some(position as Node)
            }
        }
    }
}

fn is_whole_number(name: &str) -> bool {
    let digits = name.strip_prefix('-').unwrap_or(name);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Compares whole numbers of any length.
fn compare_numbers(a: &str, b: &str) -> Ordering {
    match (a.strip_prefix('-'), b.strip_prefix('-')) {
        (None, None) => compare_digits(a, b),
        (Some(a), Some(b)) => compare_digits(b, a),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
    }
}

fn compare_digits(a: &str, b: &str) -> Ordering {
    let a = a.trim_start_matches('0');
    let b = b.trim_start_matches('0');
    a.len().cmp(&b.len()).then(a.cmp(b))
}
