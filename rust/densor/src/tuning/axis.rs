//! The thresholds of axis.
