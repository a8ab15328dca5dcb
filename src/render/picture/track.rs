//! Holds the sizes of a picture's rows or columns, and the gaps between them.

/// Positions among the window's rows or columns, counted from 0.
pub(super) type Span = std::ops::Range<usize>;

/// The room that a label needs across some rows or columns.
pub(super) struct Need {
    pub(super) span: Span,
    pub(super) size: usize,
}

#[derive(Default)]
pub(super) struct Track {
    pub(super) sizes: Vec<usize>,
    /// Holds the gap before each row or column. The first gap is the frame.
    pub(super) gaps: Vec<usize>,
}

impl Track {
    /// Returns how many rows or columns fit into this room, which includes one side of the frame.
    pub(super) fn count_fitting(&self, room: usize) -> usize {
        let mut used = 0;

        for (count, (size, gap)) in self.sizes.iter().zip(&self.gaps).enumerate() {
            used += size + gap;
            if used > room {
                return count;
            }
        }
        self.sizes.len()
    }

    pub(super) fn sizes_with_gaps(&self) -> impl Iterator<Item = usize> {
        self.sizes
            .iter()
            .zip(&self.gaps)
            .map(|(size, gap)| size + gap)
    }

    /// Adds up the sizes of a span and the gaps within it.
    pub(super) fn spanned(&self, span: Span) -> usize {
        self.gaps_within(span.clone()) + self.sizes[span].iter().sum::<usize>()
    }

    pub(super) fn gaps_within(&self, span: Span) -> usize {
        self.gaps[span.start + 1..span.end].iter().sum()
    }

    /// Grows the sizes until every need is met. Short spans come first, because the longer ones may
    /// then already fit.
    pub(super) fn grow(&mut self, needs: impl Iterator<Item = Need>) {
        let mut longer = Vec::new();
        for need in needs {
            match &mut self.sizes[need.span.clone()] {
                [only] => *only = need.size.max(*only),
                _ => longer.push(need),
            }
        }

        longer.sort_by_key(|need| need.span.len());
        for Need { span, size } in longer {
            let lacking = size.saturating_sub(self.spanned(span.clone()));
            let share = lacking / span.len();
            let remainder = lacking % span.len();

            for (index, size) in self.sizes[span].iter_mut().enumerate() {
                *size += if index < remainder { share + 1 } else { share };
            }
        }
    }
}
