//! A grid or a graph in a session, which may have been edited since it was loaded.

use std::sync::Arc;

/// Identifies a state of a grid or a graph. The state in which it was loaded is edition 0.
pub(crate) type Edition = u64;

pub(crate) struct Loaded<T> {
    /// The name of the file or the sheet that the grid or graph came from.
    pub(crate) name: String,
    pub(crate) original: Arc<T>,
    pub(crate) current: Arc<T>,
    pub(crate) edition: Edition,
    /// The session's revision at which a command loaded this. It is 0 for the contents of a
    /// `.cells` file.
    pub(crate) loaded_at: u64,
    /// This is `None` if no file holds any edition.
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
            loaded_at: 0,
            saved_edition: Some(0),
        }
    }

    /// Sets the original of a graph that had already been edited when it came into this session.
    pub(crate) fn set_original(&mut self, original: T) {
        self.original = Arc::new(original);
    }

    /// Returns whether the current state may differ from the original.
    pub(crate) fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.original, &self.current)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.saved_edition != Some(self.edition)
    }

    pub(crate) fn mark_saved(&mut self) {
        self.saved_edition = Some(self.edition);
    }

    /// Notes that the grid or graph came from a journal, and so is in no file.
    pub(crate) fn mark_recovered(&mut self) {
        self.name = "recovered work".to_owned();
        self.saved_edition = None;
    }
}
