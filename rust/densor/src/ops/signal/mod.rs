//! Resampling and mel features.
