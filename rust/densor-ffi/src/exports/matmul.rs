//! Matmul.

use crate::listing::listing;

listing!();
