//! Generation.

use crate::listing::listing;

listing!();
