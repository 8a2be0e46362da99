//! Audio.

use crate::listing::listing;

listing!();
