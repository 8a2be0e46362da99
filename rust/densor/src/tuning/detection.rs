//! Thresholds for maps and boxes. None changes a result.

/// Elements of a map, or of a list of boxes, that are read or written at a time (`masks`).
pub const BLOCK_ELEMENTS: usize = 2048;
/// Elements of a resized map in a band. Each band resizes a few of its neighbour's rows again (`masks`).
pub const BAND_ELEMENTS: usize = 1 << 17;
/// The most rows in a tile of IoUs, which is on the stack.
pub const IOU_ROWS: usize = 16;
/// The most columns in it.
pub const IOU_COLUMNS: usize = 256;
/// Kept boxes that a candidate meets between two looks at whether one has dropped it (`nms`).
pub const RIVALS: usize = 16;
/// The most columns in a tile of labels. A class that may win in one of them is resized in all (`labels`).
pub const LABEL_COLUMNS: usize = 128;
/// The most rows in it. Each tile makes its own scratch.
pub const LABEL_ROWS: usize = 256;
/// About the most columns of the maps that it reads, when they shrink.
pub const LABEL_SOURCE_COLUMNS: usize = 512;
/// Anchors whose scores are searched at a time. They are still in L2 when the few that pass are decoded (`yolo`).
pub const YOLO_ANCHORS: usize = 1024;
/// Classes whose scores are searched at a time.
pub const YOLO_SCORES: usize = 8;
