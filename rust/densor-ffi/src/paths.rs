//! What saving needs to know about a file, and .NET cannot tell: its kind, owner and attributes, and where its links lead.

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

/// Windows' own call for replacing a file keeps all but its other names.
#[cfg(windows)]
pub fn impersonate(_draft: &Path, file: &Path) -> Result<bool> {
    Ok(fs::symlink_metadata(file)?.is_file() && link_count(file)? == 1)
}

/// The standard library has this only on nightly.
#[cfg(windows)]
fn link_count(path: &Path) -> Result<u32> {
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::io::{AsRawHandle, RawHandle};
    /// `BY_HANDLE_FILE_INFORMATION`.
    #[repr(C)]
    #[derive(Default)]
    struct Information {
        attributes: u32,
        times: [u32; 6],
        volume: u32,
        size: [u32; 2],
        links: u32,
        index: [u32; 2],
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetFileInformationByHandle(file: RawHandle, information: *mut Information) -> i32;
    }
    // Asking needs no access to the contents.
    let file = fs::OpenOptions::new().access_mode(0).open(path)?;
    let mut information = Information::default();
    // SAFETY: the handle is open, and the struct has the layout that the call writes.
    match unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut information) } {
        0 => Err(std::io::Error::last_os_error()),
        _ => Ok(information.links),
    }
}

/// Whether a file has extended attributes or an access list, beyond the label that the system gives every file.
#[cfg(unix)]
fn has_attributes(path: &Path) -> bool {
    let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else {
        return false;
    };
    let mut names = vec![0u8; system::list_attributes(&path, &mut [])];
    system::list_attributes(&path, &mut names);
    !(names.is_empty() || names == system::LABEL) || system::has_separate_access_list(&path)
}

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::{CStr, c_char};

    pub const LABEL: &[u8] = b"security.selinux\0";

    unsafe extern "C" {
        fn listxattr(path: *const c_char, names: *mut c_char, capacity: usize) -> isize;
    }

    /// Gives the length of the names. With no room, it only measures.
    pub fn list_attributes(path: &CStr, names: &mut [u8]) -> usize {
        // SAFETY: the path ends in a NUL, and `names` has that capacity.
        unsafe { listxattr(path.as_ptr(), names.as_mut_ptr().cast(), names.len()) }.max(0) as usize
    }

    /// Linux keeps an access list among the attributes.
    pub fn has_separate_access_list(_path: &CStr) -> bool {
        false
    }
}

#[cfg(target_os = "macos")]
mod system {
    use std::ffi::{CStr, c_char, c_int, c_void};

    pub const LABEL: &[u8] = b"com.apple.provenance\0";

    unsafe extern "C" {
        fn listxattr(path: *const c_char, names: *mut c_char, capacity: usize, options: c_int) -> isize;
        fn acl_get_file(path: *const c_char, kind: c_int) -> *mut c_void;
        fn acl_free(list: *mut c_void) -> c_int;
    }

    /// Gives the length of the names. With no room, it only measures.
    pub fn list_attributes(path: &CStr, names: &mut [u8]) -> usize {
        let room = if names.is_empty() { std::ptr::null_mut() } else { names.as_mut_ptr().cast() };
        // SAFETY: the path ends in a NUL, and `room` is null or has that capacity.
        unsafe { listxattr(path.as_ptr(), room, names.len(), 0) }.max(0) as usize
    }

    pub fn has_separate_access_list(path: &CStr) -> bool {
        const ACL_TYPE_EXTENDED: c_int = 0x100;
        // SAFETY: the path ends in a NUL. The result is null if the file has no list.
        let list = unsafe { acl_get_file(path.as_ptr(), ACL_TYPE_EXTENDED) };
        if !list.is_null() {
            // SAFETY: the list is ours, and is not used again.
            unsafe { acl_free(list) };
        }
        !list.is_null()
    }
}

/// Where we cannot ask, a file may have anything, and so is never replaced by another.
#[cfg(all(unix, not(any(target_os = "linux", target_os = "macos"))))]
mod system {
    use std::ffi::CStr;

    pub const LABEL: &[u8] = b"";

    pub fn list_attributes(_path: &CStr, _names: &mut [u8]) -> usize {
        0
    }

    pub fn has_separate_access_list(_path: &CStr) -> bool {
        true
    }
}
