//! Lines of bytes, and the weights that they are summed with.

/// Bytes that are summed side by side, and so the rows that a transpose takes.
pub const LINE: usize = 32;
/// The columns that a transpose takes.
pub const BLOCK: usize = 16;

pub type Line = [u8; LINE];

/// The fixed-point weights of two neighbouring lines, in halves of 16 bits: `low + (high << 16)`.
pub trait Weight: Copy {
    /// Whether there is a high half.
    const WIDE: bool;

    fn low(&self) -> [i16; 2];
    fn high(&self) -> [i16; 2];
}

impl Weight for [i16; 2] {
    const WIDE: bool = false;

    #[inline(always)]
    fn low(&self) -> [i16; 2] {
        *self
    }

    #[inline(always)]
    fn high(&self) -> [i16; 2] {
        [0; 2]
    }
}

impl Weight for [[i16; 2]; 2] {
    const WIDE: bool = true;

    #[inline(always)]
    fn low(&self) -> [i16; 2] {
        self[0]
    }

    #[inline(always)]
    fn high(&self) -> [i16; 2] {
        self[1]
    }
}
