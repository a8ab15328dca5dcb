//! The kinds of part that saving may have to add.

pub(crate) struct PartKind {
    /// The last word of the type of a link to the part.
    pub(crate) link: &'static str,
    /// The start of that type, unless it is the one that the workbook uses for its sheets.
    pub(super) link_family: Option<&'static str>,
    pub(super) content_type: &'static str,
    /// The part's name in the workbook's folder. A number may stand in place of the `#`.
    pub(super) name: &'static str,
    /// Some programs only find such a part if its name has no number.
    pub(super) prefers_plain_name: bool,
}

macro_rules! spreadsheet_type {
    ($kind:literal) => {
        concat!(
            "application/vnd.openxmlformats-officedocument.spreadsheetml.",
            $kind,
            "+xml"
        )
    };
}

impl PartKind {
    pub(crate) const SHEET: Self = Self::numbered(
        "worksheet",
        spreadsheet_type!("worksheet"),
        "worksheets/sheet#.xml",
    );
    pub(crate) const COMMENTS: Self =
        Self::numbered("comments", spreadsheet_type!("comments"), "comments#.xml");
    pub(crate) const STYLES: Self =
        Self::single("styles", spreadsheet_type!("styles"), "styles#.xml");
    pub(crate) const METADATA: Self = Self::single(
        "sheetMetadata",
        spreadsheet_type!("sheetMetadata"),
        "metadata#.xml",
    );
    pub(crate) const VML: Self = Self::numbered(
        "vmlDrawing",
        "application/vnd.openxmlformats-officedocument.vmlDrawing",
        "drawings/vmlDrawing#.vml",
    );
    pub(crate) const THREADS: Self = Self {
        link_family: Some("http://schemas.microsoft.com/office/2017/10/relationships"),
        ..Self::numbered(
            "threadedComment",
            "application/vnd.ms-excel.threadedcomments+xml",
            "threadedComments/threadedComment#.xml",
        )
    };

    const fn numbered(link: &'static str, content_type: &'static str, name: &'static str) -> Self {
        Self {
            link,
            link_family: None,
            content_type,
            name,
            prefers_plain_name: false,
        }
    }

    const fn single(link: &'static str, content_type: &'static str, name: &'static str) -> Self {
        Self {
            prefers_plain_name: true,
            ..Self::numbered(link, content_type, name)
        }
    }
}
