//! What the three problems' inputs have in common.

use std::ops::Range;

use fastrand::Rng;

/// An input that is legal in its contest.
pub(super) trait Case: Sized {
    /// One way to make it smaller.
    type Cut;

    /// The command that loads it and prints a right answer. With `--check`, it judges another.
    const LOADER: &'static str;

    /// `turn` counts the cases of this scale, so that even a few of them have different shapes.
    fn generate(random: &mut Rng, scale: Scale, turn: usize) -> Self;

    /// In the contest's own form.
    fn text(&self) -> String;

    /// The boldest first.
    fn cuts(&self) -> Vec<Self::Cut>;

    /// `None` if that would be illegal.
    fn cut(&self, cut: &Self::Cut) -> Option<Self>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Tiny,
    Small,
    Medium,
    Large,
    /// At the contest's limits.
    Largest,
}

impl Scale {
    /// How many runs each gets. Most bugs show on small inputs, which are also quick to shrink.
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

/// The halves of a list, then its quarters, and so on down to each item. Later ones come first.
pub(super) fn stretches(length: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut size = length;

    while size > 1 {
        size = size.div_ceil(2);
        let starts = (0..length).step_by(size).rev();
        stretches.extend(starts.map(|start| start..length.min(start + size)));
    }
    stretches
}

pub(super) fn without<T: Clone>(items: &[T], stretch: &Range<usize>) -> Vec<T> {
    [&items[..stretch.start], &items[stretch.end..]].concat()
}

/// The items must not be empty.
pub(super) fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}
