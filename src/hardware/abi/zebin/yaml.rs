//! YAML as a tree, which is all that `.ze_info` needs of it.

use saphyr_parser::{Event, Parser};

/// `.ze_info` nests five deep.
const MAX_DEPTH: usize = 16;

/// A mapping has its keys and values in turn as its children.
#[derive(Default)]
pub struct Node {
    text: String,
    children: Vec<Node>,
}

static NOTHING: Node = Node { text: String::new(), children: Vec::new() };

pub fn parse(text: &str) -> Result<Node, String> {
    let mut open = vec![Node::default()];
    for event in Parser::new_from_str(text) {
        let finished = match event.map_err(|error| error.to_string())?.0 {
            Event::Scalar(text, ..) => Node { text: text.into(), children: Vec::new() },
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() == MAX_DEPTH => {
                return Err("it nests too deeply".into());
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(Node::default());
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default(),
            Event::Alias(_) => return Err("it has an alias".into()),
            Event::DocumentEnd => break,
            _ => continue,
        };
        if let Some(parent) = open.last_mut() {
            parent.children.push(finished);
        }
    }
    Ok(open.pop().and_then(|mut top| top.children.pop()).unwrap_or_default())
}

impl Node {
    /// What is absent is empty.
    pub fn get(&self, key: &str) -> &Self {
        self.children
            .as_chunks()
            .0
            .iter()
            .find(|[name, _]| name.text == key)
            .map_or(&NOTHING, |[_, value]| value)
    }

    pub fn text(&self, key: &str) -> &str {
        &self.get(key).text
    }

    pub fn list(&self, key: &str) -> &[Self] {
        &self.get(key).children
    }

    pub fn as_number(&self) -> Option<u32> {
        self.text.parse().ok()
    }

    /// One that is absent is 0.
    pub fn number(&self, key: &str) -> Result<u32, String> {
        match self.text(key) {
            "" => Ok(0),
            text => text.parse().map_err(|_| format!("`{key}` is {text:?}, which is no count")),
        }
    }
}
