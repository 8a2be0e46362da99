//! The thresholds of audio.
