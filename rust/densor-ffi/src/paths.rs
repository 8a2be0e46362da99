//! What saving needs to know about a file, and .NET cannot tell: its kind, its owner, and where its links really lead.

use std::fs;
use std::io::Result;
use std::path::{Path, PathBuf};

/// Whether a path leads to something that is no regular file.
pub fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// The name at the end of a path's links, which need not exist yet.
pub fn final_name(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Some(path);
        };
        // Only the system knows where `..` leads, and .NET would shorten it by its spelling.
        let next = path.parent()?.join(target);
        path = fs::canonicalize(next.parent()?).ok()?.join(next.file_name()?);
    }
    None
}

/// Gives a draft the file's owner and mode. True if renaming it over the file would then change only the contents.
#[cfg(unix)]
pub fn impersonate(draft: &Path, file: &Path) -> Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let wanted = fs::symlink_metadata(file)?;
    let (named, opened) = (fs::symlink_metadata(draft)?, fs::File::open(draft)?);
    let own = opened.metadata()?;
    // Whoever shares the folder could have swapped the draft for a link to some other file.
    let genuine = (named.dev(), named.ino(), 1) == (own.dev(), own.ino(), own.nlink());
    if !genuine || !wanted.is_file() || wanted.nlink() != 1 || has_attributes(file) || has_attributes(draft) {
        return Ok(false);
    }
    if (own.uid(), own.gid()) != (wanted.uid(), wanted.gid()) {
        fchown(&opened, Some(wanted.uid()), Some(wanted.gid()))?;
    }
    opened.set_permissions(wanted.permissions())?;
    Ok(true)
}

/// Windows' own call for replacing a file keeps the rest.
#[cfg(not(unix))]
pub fn impersonate(_draft: &Path, file: &Path) -> Result<bool> {
    Ok(fs::symlink_metadata(file)?.is_file())
}

/// Whether a file has extended attributes, such as an access list, beyond the label that every file gets.
#[cfg(target_os = "linux")]
fn has_attributes(path: &Path) -> bool {
    use std::ffi::{CString, c_char};
    unsafe extern "C" {
        fn listxattr(path: *const c_char, names: *mut c_char, capacity: usize) -> isize;
    }
    let Ok(path) = CString::new(path.as_os_str().as_encoded_bytes()) else {
        return false;
    };
    // SAFETY: the path ends in a NUL, and with no capacity the call only measures.
    let length = unsafe { listxattr(path.as_ptr(), std::ptr::null_mut(), 0) };
    let mut names = vec![0u8; length.max(0) as usize];
    // SAFETY: as above, and `names` has that capacity.
    unsafe { listxattr(path.as_ptr(), names.as_mut_ptr().cast(), names.len()) };
    !matches!(&names[..], b"" | b"security.selinux\0")
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_attributes(_path: &Path) -> bool {
    false
}
