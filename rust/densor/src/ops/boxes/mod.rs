//! Bounding boxes.
