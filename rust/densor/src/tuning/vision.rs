//! The thresholds of vision.
