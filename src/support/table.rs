//! Enums whose variants each have a row of facts.

/// Declares an enum together with one `$row` for each variant, so that the two cannot drift apart.
/// The variants of an `incomparable` one can be looked up, and never tested for equality.
#[cfg_attr(feature = "internals", macro_export)]
macro_rules! table {
    (
        incomparable
        $(#[$meta:meta])*
        $vis:vis enum $name:ident: $row:ty {
            $($(#[$variant_meta:meta])* $variant:ident => $value:expr,)*
        }
    ) => {
        #[derive(Clone, Copy, Debug)]
        $(#[$meta])*
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every variant, in the table's order.
            #[allow(dead_code)]
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            #[doc(hidden)]
            pub const fn row(self) -> &'static $row {
                const ROWS: &[$row] = &[$($value,)*];
                &ROWS[self as usize]
            }
        }
    };
    ($($declaration:tt)*) => {
        table! {
            incomparable
            #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
            $($declaration)*
        }
    };
}
pub(crate) use table;
