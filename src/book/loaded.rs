//! A grid or a graph in a session, which may have been edited since it was loaded.

use std::sync::Arc;

/// Tells the states of a grid or graph apart. It is loaded as edition 0.
pub(crate) type Edition = u64;

pub(crate) struct Loaded<T> {
    /// Of the file or the sheet that it came from.
    pub(crate) name: String,
    pub(crate) original: Arc<T>,
    pub(crate) current: Arc<T>,
    pub(crate) edition: Edition,
    /// `None` if no file holds any edition.
    saved_edition: Option<Edition>,
}

impl<T> Loaded<T> {
    pub(crate) fn new(name: &str, content: T) -> Self {
        let content = Arc::new(content);

        Self {
            name: name.to_owned(),
            original: content.clone(),
            current: content,
            edition: 0,
            saved_edition: Some(0),
        }
    }

    /// For one that was edited before it came into this session.
    pub(crate) fn set_original(&mut self, original: T) {
        self.original = Arc::new(original);
    }

    /// Whether it may differ from the original.
    pub(crate) fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.original, &self.current)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.saved_edition != Some(self.edition)
    }

    pub(crate) fn mark_saved(&mut self) {
        self.saved_edition = Some(self.edition);
    }

    /// For what a journal held.
    pub(crate) fn mark_recovered(&mut self) {
        self.name = "recovered work".to_owned();
        self.saved_edition = None;
    }
}
