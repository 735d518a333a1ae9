//! Launches, expected results and kernel images.
