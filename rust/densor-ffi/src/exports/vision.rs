//! Vision.

use crate::listing::listing;

listing!();
