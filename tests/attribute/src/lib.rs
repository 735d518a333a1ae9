//! The suite's `#[test]`, which hands a function to `tests/suite/harness`.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Keeps the function, and follows it with `register!(its name, the attribute's arguments)`.
#[proc_macro_attribute]
pub fn test(arguments: TokenStream, mut function: TokenStream) -> TokenStream {
    let mut tokens = function.clone().into_iter().skip_while(|token| token.to_string() != "fn");
    let name = tokens.nth(1).expect("#[test] stands before a function");
    let arguments = Group::new(Delimiter::Brace, [name].into_iter().chain(arguments).collect());
    function.extend("crate::harness::register!".parse::<TokenStream>());
    function.extend([TokenTree::from(arguments)]);
    function
}
