//! Rewrites what a target cannot do in terms of what it can.
