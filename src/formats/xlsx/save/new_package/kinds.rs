//! The kinds of part that saving may have to add.

pub(crate) struct PartKind {
    /// The last word of the type of a link to the part.
    pub(crate) link: &'static str,
    /// The start of that type, unless it is the one that the workbook uses for its sheets.
    pub(crate) link_family: Option<&'static str>,
    pub(crate) content_type: &'static str,
    /// The part's name in the workbook's folder. A number may stand in place of the `#`.
    pub(crate) name: &'static str,
    /// Some programs only find such a part if its name has no number.
    pub(super) prefers_plain_name: bool,
}

const THREAD_FAMILY: &str = "http://schemas.microsoft.com/office/2017/10/relationships";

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
        link_family: Some(THREAD_FAMILY),
        ..Self::numbered(
            "threadedComment",
            "application/vnd.ms-excel.threadedcomments+xml",
            "threadedComments/threadedComment#.xml",
        )
    };
    pub(crate) const PERSONS: Self = Self {
        link_family: Some(THREAD_FAMILY),
        ..Self::single(
            "person",
            "application/vnd.ms-excel.person+xml",
            "persons/person#.xml",
        )
    };
    pub(crate) const THEME: Self = Self::numbered(
        "theme",
        "application/vnd.openxmlformats-officedocument.theme+xml",
        "theme/theme#.xml",
    );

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
