//! Resizing and preprocessing images.
