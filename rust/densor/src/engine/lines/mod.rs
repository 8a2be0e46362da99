//! Safe drivers for operations along an axis.
//!
//! [`Lines`] cuts tensors into panels of neighbouring lines. An operation folds and maps a panel's [`Elements`], which
//! reach it as contiguous rows of one type, or reads whole lines into memory of its own.

mod elements;
mod flat;
mod fold;
mod map;
mod panels;
mod picks;
mod reader;
mod regroup;
mod scan;

pub use elements::Elements;
pub use flat::Flat;
pub use fold::Fold;
pub use map::{Map, each, in_phases};
pub use panels::{GROUP, Lines, MOST_LINES, Panel, PerLine};
pub use picks::{gather, scatter};
pub use reader::Reader;
pub use regroup::Regrouping;
