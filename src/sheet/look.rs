//! Describes how a cell looks: its font, its fill and its alignment.

use super::Rgb;

/// The parts of a cell's style that cellsh can show. A workbook's style may have more, such as the
/// size of its font, and saving keeps those parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub(crate) is_bold: bool,
    pub(crate) is_italic: bool,
    pub(crate) is_underlined: bool,
    pub(crate) is_struck: bool,
    pub(crate) colour: Option<Rgb>,
    pub(crate) fill: Option<Rgb>,
    pub(crate) alignment: Alignment,
    /// The number of steps by which the text is indented.
    pub(crate) indent: u8,
    pub(crate) wraps: bool,
    /// True if the cell has a line on all four sides.
    pub(crate) has_border: bool,
}

/// What `:format` has changed in a look. `None` leaves a part as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LookChanges {
    pub(crate) is_bold: Option<bool>,
    pub(crate) is_italic: Option<bool>,
    /// For both colours, `Some(None)` takes the colour away.
    pub(crate) colour: Option<Option<Rgb>>,
    pub(crate) fill: Option<Option<Rgb>>,
    pub(crate) alignment: Option<Alignment>,
    pub(crate) wraps: Option<bool>,
    pub(crate) has_border: Option<bool>,
    /// No command changes these three. Only a new workbook needs them, to build its styles.
    pub(crate) is_underlined: Option<bool>,
    pub(crate) is_struck: Option<bool>,
    pub(crate) indent: Option<u8>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Alignment {
    /// Numbers stand on the right, and texts on the left.
    #[default]
    General,
    Left,
    Centre,
    Right,
}

impl LookChanges {
    /// Returns the changes that turn the plain look into this one.
    pub(crate) fn giving(look: Look) -> Self {
        Self {
            is_bold: look.is_bold.then_some(true),
            is_italic: look.is_italic.then_some(true),
            colour: look.colour.map(Some),
            fill: look.fill.map(Some),
            alignment: Some(look.alignment).filter(|&alignment| alignment != Alignment::General),
            wraps: look.wraps.then_some(true),
            has_border: look.has_border.then_some(true),
            is_underlined: look.is_underlined.then_some(true),
            is_struck: look.is_struck.then_some(true),
            indent: Some(look.indent).filter(|&indent| indent > 0),
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(super) fn applied_to(self, look: Look) -> Look {
        // An indent belongs to the old alignment.
        let indent = match self.alignment {
            Some(Alignment::General | Alignment::Centre) => 0,
            _ => self.indent.unwrap_or(look.indent),
        };

        Look {
            is_bold: self.is_bold.unwrap_or(look.is_bold),
            is_italic: self.is_italic.unwrap_or(look.is_italic),
            colour: self.colour.unwrap_or(look.colour),
            fill: self.fill.unwrap_or(look.fill),
            alignment: self.alignment.unwrap_or(look.alignment),
            indent,
            wraps: self.wraps.unwrap_or(look.wraps),
            has_border: self.has_border.unwrap_or(look.has_border),
            is_underlined: self.is_underlined.unwrap_or(look.is_underlined),
            is_struck: self.is_struck.unwrap_or(look.is_struck),
        }
    }

    /// Returns the changes that have the effect of these changes and then the later ones.
    pub(super) fn followed_by(self, later: Self) -> Self {
        Self {
            is_bold: later.is_bold.or(self.is_bold),
            is_italic: later.is_italic.or(self.is_italic),
            colour: later.colour.or(self.colour),
            fill: later.fill.or(self.fill),
            alignment: later.alignment.or(self.alignment),
            wraps: later.wraps.or(self.wraps),
            has_border: later.has_border.or(self.has_border),
            ..self
        }
    }

    /// Leaves out the changes that would make no difference to a look.
    ///
    /// A workbook's style may have a patterned fill, or a border on only some sides, which a look
    /// does not record. So a change that removes a fill or a border is kept, unless the style is
    /// the plain one.
    pub(super) fn needed_for(self, look: Look, is_plain: bool) -> Self {
        let is_fill_needed =
            |&fill: &Option<Rgb>| fill != look.fill || (fill.is_none() && !is_plain);

        Self {
            is_bold: self.is_bold.filter(|&is_bold| is_bold != look.is_bold),
            is_italic: self
                .is_italic
                .filter(|&is_italic| is_italic != look.is_italic),
            colour: self.colour.filter(|&colour| colour != look.colour),
            fill: self.fill.filter(is_fill_needed),
            alignment: self
                .alignment
                .filter(|&alignment| alignment != look.alignment),
            wraps: self.wraps.filter(|&wraps| wraps != look.wraps),
            has_border: self
                .has_border
                .filter(|&has_border| has_border || !is_plain),
            ..self
        }
    }
}

impl Alignment {
    pub(crate) const ALL: [Self; 4] = [Self::General, Self::Left, Self::Centre, Self::Right];

    /// Returns the word that both xlsx and `.cells` files use.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Left => "left",
            Self::Centre => "center",
            Self::Right => "right",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|alignment| alignment.name() == name)
    }
}
