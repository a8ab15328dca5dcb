//! What the nodes are called, and their order.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::Node;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Nodes {
    /// Consecutive numbers from 0 or 1.
    Numbered { first: u32, count: usize },
    /// Distinct names, in the order that [`Nodes::sorted`] gives them.
    Named(Vec<String>),
}

impl Nodes {
    /// Orders distinct names, as numbers if all are whole numbers and else by code point.
    /// Also returns the node that each name became.
    pub(crate) fn sorted(names: Vec<String>) -> (Self, Vec<Node>) {
        let numeric = names.iter().all(|name| is_whole_number(name));
        let mut ranked: Vec<(String, usize)> = names.into_iter().zip(0..).collect();
        ranked.sort_unstable_by(|(a, _), (b, _)| {
            if numeric {
                compare_numbers(a, b).then(a.cmp(b))
            } else {
                a.cmp(b)
            }
        });
        let mut node_of = vec![0; ranked.len()];
        for (node, (_, original)) in (0..).zip(&ranked) {
            node_of[*original] = node;
        }
        (
            Self::Named(ranked.into_iter().map(|(name, _)| name).collect()),
            node_of,
        )
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbered { count, .. } => *count,
            Self::Named(names) => names.len(),
        }
    }

    /// The names, unless the nodes are merely numbered.
    pub(crate) fn names(&self) -> Option<&[String]> {
        match self {
            Self::Numbered { .. } => None,
            Self::Named(names) => Some(names),
        }
    }

    pub(crate) fn name(&self, node: Node) -> Cow<'_, str> {
        match self {
            Self::Numbered { first, .. } => (first + node).to_string().into(),
            Self::Named(names) => names[node as usize].as_str().into(),
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<Node> {
        match self {
            Self::Numbered { first, count } => name
                .parse::<Node>()
                .ok()?
                .checked_sub(*first)
                .filter(|&node| (node as usize) < *count),
            Self::Named(names) => names
                .iter()
                .position(|known| known == name)
                .map(|node| node as Node),
        }
    }
}

fn is_whole_number(name: &str) -> bool {
    let digits = name.strip_prefix('-').unwrap_or(name);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Compares whole numbers of any length.
fn compare_numbers(a: &str, b: &str) -> Ordering {
    fn magnitude(digits: &str) -> (usize, &str) {
        let digits = digits.trim_start_matches('0');
        (digits.len(), digits)
    }
    match (a.strip_prefix('-'), b.strip_prefix('-')) {
        (None, None) => magnitude(a).cmp(&magnitude(b)),
        (Some(a), Some(b)) => magnitude(b).cmp(&magnitude(a)),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
    }
}
