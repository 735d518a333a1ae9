//! Writes the protocol as TypeScript.

use std::{any::TypeId, collections::BTreeMap, fmt::Write};

use ts_rs::{TS, TypeVisitor};

use super::{
    data::{binary, compare, listing, run, schedule, share, source},
    protocol::for_each_query,
};

/// Gathers every named type that a query reaches.
#[derive(Default)]
struct Declarations {
    seen: Vec<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if self.seen.contains(&TypeId::of::<T>()) {
            return;
        }
        self.seen.push(TypeId::of::<T>());
        if T::output_path().is_some() {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl());
            let earlier = self.by_name.insert(T::name(), text);
            assert!(earlier.is_none(), "two types are named {}", T::name());
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

/// The text of `web/src/protocol.ts`.
pub fn protocol() -> String {
    let mut declarations = Declarations::default();
    let mut text = String::from(
        "// Generated from src/views. To update it, run\n\
         // ./x bless protocol\n\n\
         /** A query that cannot be answered throws an Error whose message is for the user. */\n\
         export interface Queries {\n",
    );
    macro_rules! declare {
        ($($(#[doc = $doc:literal])* $name:ident($request:ty) -> $answer:ty;)*) => {$(
            declarations.visit::<$request>();
            declarations.visit::<$answer>();
            $(writeln!(text, "  /**{} */", $doc).unwrap();)*
            let (name, request, answer) = (stringify!($name), <$request>::name(), <$answer>::name());
            writeln!(text, "  {name}: {{ request: {request}; answer: {answer} }};").unwrap();
        )*};
    }
    for_each_query!(declare);
    text += "}\n";
    for line in declarations.by_name.values().flat_map(|text| ["", text.as_str()]) {
        text += &line.replace(", \n", ",\n").replace("{ \n", "{\n");
        text += if line.is_empty() { "\n" } else { "" };
    }
    text
}
