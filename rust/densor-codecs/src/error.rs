//! What can go wrong, and allocation that reports its failure.

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// A refused file or call. Its message names the cause and the values.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes are damaged, cut short, or of another kind.
    #[error("{0}")]
    InvalidData(String),
    /// The file is sound, but its format or form is not read.
    #[error("{0}")]
    Unsupported(String),
    /// The caller asked for something impossible.
    #[error("{0}")]
    Argument(String),
    /// This many bytes could not be allocated.
    #[error("could not allocate {0} bytes")]
    OutOfMemory(usize),
}

/// Makes room for `additional` more elements, growing as `push` does.
pub fn reserve<T>(list: &mut Vec<T>, additional: usize) -> Result<()> {
    let bytes = list.len().saturating_add(additional).saturating_mul(size_of::<T>());
    list.try_reserve(additional).map_err(|_| Error::OutOfMemory(bytes))
}

/// A list of `len` zeros. A large one takes memory only as it is written.
pub fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory(len.saturating_mul(size_of::<T>())))
}

/// Checks that so many bytes can be had, before a call into a crate whose own allocations would abort.
pub(crate) fn check_available(bytes: usize) -> Result<()> {
    zeroed::<u8>(bytes).map(|memory| drop(std::hint::black_box(memory)))
}
