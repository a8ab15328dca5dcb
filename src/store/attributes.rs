//! Gives the file that replaces another one the old file's owner, permissions and attributes.

use std::fs::{File, Metadata};
use std::path::Path;

use crate::base::Result;

#[cfg(not(unix))]
pub(super) fn copy(_old_path: &Path, old: &Metadata, new: &File) -> Result<()> {
    Ok(new.set_permissions(old.permissions())?)
}

#[cfg(unix)]
pub(super) fn copy(old_path: &Path, old: &Metadata, new: &File) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    // Setting an attribute needs the right to write, which the old permissions may take away.
    copy_extended_attributes(old_path, new)?;

    // Anyone may give a file to one of their groups, but only root may give it to another user.
    let _ = fchown(new, None, Some(old.gid()));
    let _ = fchown(new, Some(old.uid()), None);
    Ok(new.set_permissions(old.permissions())?)
}

/// Linux stores a file's access control list as an extended attribute. The permissions of such a
/// file show the list's widest right in place of the group's, so without the list the group would
/// gain that right.
#[cfg(unix)]
fn copy_extended_attributes(old_path: &Path, new: &File) -> Result<()> {
    use xattr::FileExt;

    use crate::base::Error;

    const ACCESS_LIST: &str = "system.posix_acl_access";

    // The new file may have inherited a list from its folder, which the old file does not have.
    let _ = new.remove_xattr(ACCESS_LIST);

    // A file system without attributes gives an error here.
    for name in xattr::list(old_path).into_iter().flatten() {
        let copied = match xattr::get(old_path, &name) {
            Ok(Some(value)) => new.set_xattr(&name, &value),
            Ok(None) => Ok(()),
            Err(error) => Err(error),
        };

        // The system itself manages some attributes, and refuses them. Only the list must not be lost.
        if let Err(error) = copied
            && name == ACCESS_LIST
        {
            return Err(Error::from(error).within("its access control list cannot be kept"));
        }
    }
    Ok(())
}
