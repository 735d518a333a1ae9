//! Short names for instructions, in the source's own words.

use super::{
    Compilation,
    data::listing::{Role, Token},
    listing::{self, Listing},
};
use crate::hardware::isa::message::{Access, Memory, Message};

/// A name from the source is cut to this many characters.
const LONGEST_NAME: usize = 20;

/// The opcode, and the first register or flag that is named.
fn opcode_and_register(tokens: &[Token]) -> (&str, Option<&str>) {
    let with_role = |role| listing::text_of_role(tokens, role);
    let register = |role| {
        let name = with_role(role)?.rsplit(')').next()?.split(['<', ':']).next()?;
        let name = if role == Role::Condition { name } else { name.trim_end_matches(".0") };
        (!name.is_empty() && !name.starts_with("null")).then_some(name)
    };
    let register =
        [Role::Destination, Role::Condition, Role::Source0].into_iter().find_map(register);
    (with_role(Role::Opcode).unwrap_or("?"), register)
}

impl Compilation {
    /// The argument whose buffer or image a message names.
    pub(super) fn argument_of(&self, message: Message) -> Option<&str> {
        self.image().ok()?.argument_at(message.surface()?)
    }

    /// The comment after a send: what its message does, and to which argument.
    pub(super) fn comment(&self, message: Option<Message>) -> Option<Token> {
        let text = format!(" // {}", message?.describe(self.argument_of(message?)));
        Some(Token { text, role: Role::Message })
    }

    pub(super) fn tokens(&self, listing: &Listing, row: usize) -> Vec<Token> {
        let mut tokens = listing.tokens(row);
        tokens.extend(self.comment(listing.message(row)));
        tokens
    }

    /// As [`Self::tokens`], where a whole comment would be cut off before it names its argument.
    pub(super) fn brief_tokens(&self, listing: &Listing, row: usize) -> Vec<Token> {
        let mut tokens = listing.tokens(row);
        let comment = |name| Token { text: format!(" // {name}"), role: Role::Message };
        tokens.extend(self.value_name(listing, row).map(comment));
        tokens
    }

    pub(super) fn row_text(&self, listing: &Listing, row: usize) -> String {
        self.tokens(listing, row).into_iter().map(|token| token.text).collect()
    }

    /// Such as "load y" or "barrier".
    fn message_name(&self, message: Message) -> Option<String> {
        let verb = match (message, message.access()) {
            (Message::Scratch { .. }, Some(Access::Read)) => return Some("fill".into()),
            (Message::Scratch { .. }, _) => return Some("spill".into()),
            (Message::Barrier, _) => return Some("barrier".into()),
            (Message::Fence { .. }, _) => return Some("fence".into()),
            (Message::Forward { .. }, _) => return Some("forward".into()),
            (Message::EndThread, _) => return Some("end of thread".into()),
            (Message::Sampler { .. }, _) => "sample",
            _ if message.is_atomic() => "atomic",
            (_, access) => match access? {
                Access::Read => "load",
                Access::Write => "store",
            },
        };
        let local = (message.memory() == Some(Memory::Local)).then_some("local");
        Some(match self.argument_of(message).or(local) {
            Some(name) => format!("{verb} {name:.LONGEST_NAME$}"),
            None => verb.into(),
        })
    }

    /// What the source calls the value that a row makes.
    pub(super) fn value_name(&self, listing: &Listing, row: usize) -> Option<String> {
        self.message_name(listing.message(row)?)
    }

    /// A row in two or three words, for a node of the graph or a sentence.
    pub(super) fn short_text(&self, listing: &Listing, row: usize) -> String {
        if let Some(name) = listing.message(row).and_then(|message| self.message_name(message)) {
            return name;
        }
        match opcode_and_register(&listing.tokens(row)) {
            (opcode, Some(register)) => format!("{opcode} {register}"),
            (opcode, None) => opcode.into(),
        }
    }
}
