//! How a family of exports tells the generator what it has.

/// Declares `register`, which adds these functions, then any further types, then any constants, to an inventory.
macro_rules! listing {
    ($($function:ident),* $(; $($name:ident),* $(; $($constant:ident),+)?)?) => {
        pub fn register(inventory: &mut interoptopus::inventory::RustInventory) -> &mut interoptopus::inventory::RustInventory {
            inventory
                $(.register(interoptopus::function!($function)))*
                $($(.register(interoptopus::extra_type!($name)))* $($(.register(interoptopus::constant!($constant)))+)?)?
        }
    };
}
pub(crate) use listing;
