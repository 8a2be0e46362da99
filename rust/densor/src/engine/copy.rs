//! Copies with cast, broadcast and change of layout, in one pass.

use super::staging::Staging;
use super::temporary::Temporary;
use crate::memory::{View, ViewMut};
use crate::types::{Result, shape};

/// Copies `source`, which broadcasts to `destination` and may overlap it.
pub fn copy(source: &View, destination: &ViewMut) -> Result<()> {
    shape::check_broadcast_to(source.dims(), destination.dims())?;
    let staging = Staging::storing(source.item(), destination.item())?;
    if staging.is_identity() && source.is_in_place(destination) {
        return Ok(());
    }
    let own = Temporary::if_overlapping(source, destination)?;
    // SAFETY: they broadcast, and are now apart.
    unsafe { super::copy_plan::copy_apart(&own.as_ref().map_or(*source, |own| own.view()), destination, staging) }
}
