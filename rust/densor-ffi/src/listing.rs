//! How a family of exports tells the generator what it has.

/// Declares `register`, which adds these functions, and any further types, to an inventory.
macro_rules! listing {
    ($($function:ident),* $(; $($name:ident),+)?) => {
        pub fn register(inventory: &mut interoptopus::inventory::RustInventory) -> &mut interoptopus::inventory::RustInventory {
            inventory$(.register(interoptopus::function!($function)))*$($(.register(interoptopus::extra_type!($name)))+)?
        }
    };
}
pub(crate) use listing;
