//! Takes an element out of its document, and puts it into another one.
//!
//! The prefixes in an element are usually declared further out, and two parts of one workbook may
//! declare different ones. So an element that travels carries its own declarations.

use foldhash::HashSet;

use super::{Element, Patch, Tag};

/// The declarations that apply at some place in a document, the innermost one last.
#[derive(Clone, Default)]
pub(crate) struct Namespaces(Vec<Declaration>);

#[derive(Clone)]
struct Declaration {
    /// This is `xmlns`, or `xmlns:` with a prefix.
    key: String,
    uri: String,
}

impl Namespaces {
    pub(crate) fn of_root(root: &Tag) -> Self {
        Self::default().inside(root)
    }

    pub(crate) fn inside(&self, tag: &Tag) -> Self {
        let declarations = tag
            .attributes()
            .filter(|attribute| is_declaration(attribute.key.0));
        let declarations = declarations.map(|attribute| Declaration {
            key: attribute.key.0.to_owned(),
            uri: attribute.value.into_owned(),
        });

        Self(self.0.iter().cloned().chain(declarations).collect())
    }

    /// Returns the namespace that a prefix with its colon stands for.
    pub(crate) fn uri_of(&self, prefix: &str) -> Option<&str> {
        self.declared_as(&key_of(prefix))
    }

    /// Adds the declarations that an element from this place needs to stand alone.
    pub(crate) fn detach(&self, element: &Element, patch: &mut Patch) {
        let mut declared: HashSet<String> = element
            .attributes()
            .map(|attribute| attribute.key.0.to_owned())
            .collect();

        for inner in [element].into_iter().chain(element.descendants()) {
            let names = inner.attributes().map(|attribute| attribute.key.0);
            let of_attributes = names.filter_map(|name| Some(&name[..=name.find(':')?]));

            for key in of_attributes.chain([inner.prefix()]).map(key_of) {
                if let Some(uri) = self.declared_as(&key)
                    && declared.insert(key.clone())
                {
                    patch.insert_after(element.written(), format!(" {key}=\"{uri}\""));
                }
            }
        }
    }

    /// Returns the XML of an element from this place, as it can stand alone.
    pub(crate) fn detached(&self, element: &Element) -> String {
        let mut patch = Patch::new(element.outer);
        self.detach(element, &mut patch);
        patch.finish()
    }

    /// Removes those declarations of an element that this place has anyway.
    pub(crate) fn attach(&self, element: &Element, patch: &mut Patch) {
        for attribute in element.attributes() {
            if self.declared_as(attribute.key.0) == Some(&attribute.value) {
                patch.remove_attribute(&attribute);
            }
        }
    }

    fn declared_as(&self, key: &str) -> Option<&str> {
        let found = self.0.iter().rfind(|declaration| declaration.key == key);
        found.map(|declaration| declaration.uri.as_str())
    }
}

fn is_declaration(key: &str) -> bool {
    key == "xmlns" || key.starts_with("xmlns:")
}

fn key_of(prefix: &str) -> String {
    match prefix.strip_suffix(':') {
        Some(name) => format!("xmlns:{name}"),
        None => "xmlns".to_owned(),
    }
}
