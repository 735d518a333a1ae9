//! Typed indices.

/// Declares a 32-bit index for `IndexVec`. The limits keep every count far below that, so only
/// checked builds test for overflow.
macro_rules! index_type {
    ($(#[$meta:meta])* $vis:vis struct $name:ident;) => {
        index_vec::define_index_type! {
            $(#[$meta])*
            $vis struct $name = u32;
            DISABLE_MAX_INDEX_CHECK = cfg!(not(debug_assertions));
        }
    };
}
pub(crate) use index_type;
