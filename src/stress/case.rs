//! The trait and the helpers that the inputs of all three problems share.

use std::ops::Range;

use fastrand::Rng;

/// An input that keeps the rules of its contest.
pub(super) trait Case: Sized {
    /// One way to make the input smaller.
    type Cut;

    /// The command that loads the input and prints a right answer. With `--check`, the command
    /// judges another answer.
    const LOADER: &'static str;

    /// This stands between the columns of an answer's row. It is empty if each column is one
    /// character.
    const COLUMN_SEPARATOR: &'static str = " ";

    /// Makes a random input. `turn` counts the inputs of this scale, so that even a few inputs have
    /// different shapes.
    fn generate(random: &mut Rng, scale: Scale, turn: usize) -> Self;

    /// Returns the input in the contest's own format.
    fn text(&self) -> String;

    /// Says how large the input is, as in `a grid of 3x4 cells`.
    fn describe_size(&self) -> String;

    /// Returns the ways to make the input smaller. The cut that removes the most comes first.
    fn cuts(&self) -> Vec<Self::Cut>;

    /// Returns the smaller input, or `None` if that input would break the contest's rules.
    fn cut(&self, cut: &Self::Cut) -> Option<Self>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Tiny,
    Small,
    Medium,
    Large,
    /// The input is as large as the contest allows.
    Largest,
}

impl Scale {
    /// Returns how many runs each scale gets. Most bugs show on small inputs, which are also quick
    /// to shrink.
    pub(super) fn schedule(runs: usize) -> Vec<(Self, usize)> {
        let largest = if runs < 2 { 0 } else { runs.div_ceil(25) };
        let large = runs / 25;
        let medium = runs / 5;
        let small = runs * 2 / 5;
        let tiny = runs - small - medium - large - largest;

        let mut schedule = vec![
            (Self::Tiny, tiny),
            (Self::Small, small),
            (Self::Medium, medium),
            (Self::Large, large),
            (Self::Largest, largest),
        ];
        schedule.retain(|&(_, count)| count > 0);
        schedule
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
            Self::Medium => "medium",
            Self::Large => "large",
            Self::Largest => "full-size",
        }
    }
}

/// Returns the halves of a list, then its quarters, and so on down to single items. Among slices of
/// the same size, the later ones come first.
pub(super) fn slices(length: usize) -> Vec<Range<usize>> {
    let mut slices = Vec::new();
    let mut size = length;

    while size > 1 {
        size = size.div_ceil(2);
        let starts = (0..length).step_by(size).rev();
        slices.extend(starts.map(|start| start..length.min(start + size)));
    }
    slices
}

pub(super) fn without<T: Clone>(items: &[T], slice: &Range<usize>) -> Vec<T> {
    [&items[..slice.start], &items[slice.end..]].concat()
}

/// Picks a random item. The list must not be empty.
pub(super) fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}
