//! Image files, with the pixels that Pillow gives.
