//! Reads the condition that says which numbers a section of a format is for, such as `[<=100]`.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Below(f64),
    AtMost(f64),
    Equal(f64),
    Unequal(f64),
    AtLeast(f64),
    Above(f64),
}

impl Condition {
    /// Reads the text between the brackets.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let operator_length = text
            .bytes()
            .take_while(|byte| b"<=>".contains(byte))
            .count();
        let (operator, limit) = text.split_at(operator_length);
        let limit = limit.trim().parse().ok()?;

        match operator {
            "<" => Some(Self::Below(limit)),
            "<=" => Some(Self::AtMost(limit)),
            "=" => Some(Self::Equal(limit)),
            "<>" => Some(Self::Unequal(limit)),
            ">=" => Some(Self::AtLeast(limit)),
            ">" => Some(Self::Above(limit)),
            _ => None,
        }
    }

    pub(super) fn holds_for(self, number: f64) -> bool {
        match self {
            Self::Below(limit) => number < limit,
            Self::AtMost(limit) => number <= limit,
            Self::Equal(limit) => number == limit,
            Self::Unequal(limit) => number != limit,
            Self::AtLeast(limit) => number >= limit,
            Self::Above(limit) => number > limit,
        }
    }

    pub(super) fn holds_for_no_positive(self) -> bool {
        matches!(self, Self::Below(limit) | Self::AtMost(limit) | Self::Equal(limit) if limit <= 0.0)
    }

    pub(super) fn holds_for_every_positive(self) -> bool {
        matches!(self, Self::Above(limit) | Self::AtLeast(limit) if limit <= 0.0)
    }
}
