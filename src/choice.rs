//! Enums whose values users choose by name.

/// Declares an enum with a name beside each variant, and gives it `ALL` and `name`.
///
/// A derive from a crate would put that crate's traits in our public interface.
macro_rules! choices {
    (
        $(#[$attribute:meta])*
        pub enum $kind:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind { $($(#[$about])* $variant,)+ }

        impl $kind {
            pub(crate) const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];

            pub(crate) fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }
        }
    };
}

pub(crate) use choices;
