//! The languages whose source files cellsh can run.

use std::path::Path;

use crate::formats::extension;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Python,
    JavaScript,
    Java,
    C,
    Cpp,
}

impl Language {
    pub(super) fn of_file(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "py" => Some(Self::Python),
            "js" | "cjs" => Some(Self::JavaScript),
            "java" => Some(Self::Java),
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::JavaScript => "JavaScript",
            Self::Java => "Java",
            Self::C => "C",
            Self::Cpp => "C++",
        }
    }
}
