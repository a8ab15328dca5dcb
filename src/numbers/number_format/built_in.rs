//! Lists the formats that Excel's files refer to by number alone.

/// Returns the empty text for an id that stands for no format.
pub(crate) fn built_in_code(id: u32) -> &'static str {
    match id {
        1 | 59 => "0",
        2 | 60 => "0.00",
        3 | 61 => "#,##0",
        4 | 62 => "#,##0.00",
        5 | 6 => "$#,##0;($#,##0)",
        7 | 8 => "$#,##0.00;($#,##0.00)",
        9 | 67 => "0%",
        10 | 68 => "0.00%",
        11 => "0.00E+00",
        12 | 69 => "# ?/?",
        13 | 70 => "# ??/??",
        14 => "m/d/yy",
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 => "h:mm AM/PM",
        19 => "h:mm:ss AM/PM",
        20 => "h:mm",
        21 => "h:mm:ss",
        22 | 77 => "m/d/yy h:mm",
        37 => "#,##0 ;(#,##0)",
        38 => "#,##0 ;[Red](#,##0)",
        39 => "#,##0.00;(#,##0.00)",
        40 => "#,##0.00;[Red](#,##0.00)",
        41 => "#,##0;(#,##0);\"-\"",
        42 => "$#,##0;$(#,##0);$\"-\"",
        43 => "#,##0.00;(#,##0.00);\"-\"",
        44 => "$#,##0.00;$(#,##0.00);$\"-\"",
        45 | 78 => "mm:ss",
        46 | 79 => "[h]:mm:ss",
        47 | 80 => "mm:ss.0",
        48 => "##0.0E+0",
        49 => "@",
        // These ids belong to Korean, Japanese, Chinese and Thai Excel.
        32 | 33 | 75 | 76 => "h:mm:ss",
        27..=31 | 36 | 50..=54 | 57 | 58 | 71..=74 | 81 => "yyyy-mm-dd",
        // These ids are dates in Korean and Japanese Excel, but times in Chinese Excel. A file does
        // not say which it is, so the size of the number decides.
        34 | 35 | 55 | 56 => "[<1]h:mm:ss;yyyy-mm-dd",
        _ => "",
    }
}

/// Returns whether an id means the code above in every country. Currencies and dates do not.
pub(crate) fn has_exact_code(id: u32) -> bool {
    matches!(id, 0..=4 | 9..=13 | 18..=21 | 45 | 46 | 48 | 49)
}
