//! An enum that both languages know, declared once.

/// Declares an enum for C#, and `decode`, which gives the kernels' value for one of its codes.
///
/// With `in "Namespace"` it is public there. Its comments are C#'s XML. List it in `listing!`, and name a `u32`
/// parameter after it, as in `old_box_format`: C# then takes the enum.
macro_rules! choice {
    (
        $(#[doc = $about:literal])+ enum $Name:ident $(in $namespace:tt)? => $Value:ty {
            $($(#[doc = $doc:literal])* $variant:ident => $value:expr),+ $(,)?
        }
    ) => {
        $(#[doc = $about])+
        #[interoptopus::ffi($(module = $namespace)?)]
        #[derive(Clone, Copy)]
        pub enum $Name {
            $($(#[doc = $doc])* $variant),+
        }

        impl $Name {
            pub fn decode(code: u32) -> densor::Result<$Value> {
                match code {
                    $(_ if code == Self::$variant as u32 => Ok($value),)+
                    _ => Err(densor::raw::argument(format!("{} is not a {}", code as i32, stringify!($Name)))),
                }
            }
        }
    };
}
pub(crate) use choice;
