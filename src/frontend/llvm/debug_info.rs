//! Reads `!dbg` into a map from the lines of the IR to those of its source.

use rustc_hash::FxHashMap;

use super::{
    index::{Index, Symbol},
    lexer::display,
    metadata::Node,
};
use crate::{
    frontend::{SourceFile, SourceLocation, SourceMap},
    support::{diagnostic::Span, sort},
};

/// A search outwards through scopes gives up after so many, since they may form a ring.
const MAX_SCOPES: usize = 64;

pub fn source_map(text: &str, index: &Index) -> SourceMap {
    let mut reader = Reader::new(text, index);
    let units = text.rfind("!llvm.dbg.cu = !{!").map(|at| &text[at + "!llvm.dbg.cu = !{!".len()..]);
    // The compile unit's file is the main one, and comes first.
    if let Some(unit) = units.and_then(leading_number) {
        reader.file_of(unit);
    }
    let bodies = index.symbols.values().filter_map(|symbol| match symbol {
        Symbol::Function(span) if !index.nodes.is_empty() => Some(*span),
        _ => None,
    });
    let mut bodies: Vec<Span> = bodies.collect();
    sort::by_key(&mut bodies, |span| span.start);
    for body in bodies {
        let mut start = body.start as usize;
        for line in text[body.range()].split_inclusive(['\n', '\r']) {
            let node = line.split_once("!dbg !").and_then(|(_, rest)| leading_number(rest));
            if let Some(location) = node.and_then(|node| reader.location(node)) {
                reader.map.add_range(Span::new(start..start + line.len()), location);
            }
            start += line.len();
        }
    }
    reader.map
}

fn leading_number(text: &str) -> Option<u32> {
    text[..text.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

struct Reader<'a> {
    text: &'a str,
    index: &'a Index,
    map: SourceMap,
    /// What each node that has been read came to, as an index into the map.
    locations: FxHashMap<u32, Option<usize>>,
    scopes: FxHashMap<u32, Option<usize>>,
    files: FxHashMap<u32, Option<usize>>,
    /// The name of each scope's function, and of the function of each location that is not inlined.
    functions: FxHashMap<u32, Option<&'a str>>,
    outermost: FxHashMap<u32, &'a str>,
    /// clang may split one path into a directory and a name in several ways.
    paths: FxHashMap<String, usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, index: &'a Index) -> Self {
        let (locations, scopes, files, functions, outermost, paths) = Default::default();
        Self {
            text,
            index,
            map: SourceMap::default(),
            locations,
            scopes,
            files,
            functions,
            outermost,
            paths,
        }
    }

    fn node(&self, number: u32) -> Option<Node<'a>> {
        Node::read(self.text, self.index, number)
    }

    /// Reads a location, and those of the calls that it was inlined at.
    fn location(&mut self, innermost: u32) -> Option<usize> {
        let (mut chain, mut next, mut outer) = (Vec::new(), Some(innermost), None);
        while let Some(number) = next {
            if let Some(&known) = self.locations.get(&number) {
                outer = known;
                break;
            }
            // This also ends a chain that leads back to itself.
            self.locations.insert(number, None);
            let node = self.node(number);
            next = node.as_ref().and_then(|node| node.number("inlinedAt"));
            chain.extend(node.map(|node| (number, node)));
        }
        for (number, node) in chain.into_iter().rev() {
            // clang 21 and later move a kernel's body to a function of its name, and inline that.
            let caller = node.number("inlinedAt").and_then(|it| self.outermost.get(&it)).copied();
            if node.number("inlinedAt").is_none() {
                let name = self.function_of(&node);
                self.outermost.extend(name.map(|name| (number, name)));
            } else if caller.is_some() && caller == self.function_of(&node) {
                outer = None;
            }
            let scope = if node.kind == "DILocation" { node.number("scope") } else { Some(number) };
            // Code that was merged from several lines has line 0.
            if let Some(line @ 1..) = node.number("line")
                && let Some(file) = scope.and_then(|scope| self.file_of(scope))
            {
                let column = node.number("column").unwrap_or(0);
                outer = Some(self.map.add_location(SourceLocation { file, line, column }, outer));
            }
            self.locations.insert(number, outer);
        }
        outer
    }

    /// The name of the function that a location lies in.
    fn function_of(&mut self, location: &Node) -> Option<&'a str> {
        let scope = location.number("scope")?;
        if !self.functions.contains_key(&scope) {
            let outwards = |node: &Node| self.node(node.number("scope")?);
            let mut scopes = std::iter::successors(self.node(scope), outwards).take(MAX_SCOPES);
            let name = scopes.find(|it| it.kind == "DISubprogram").and_then(|it| it.field("name"));
            self.functions.insert(scope, name);
        }
        self.functions[&scope]
    }

    fn file_of(&mut self, scope: u32) -> Option<usize> {
        if let Some(&known) = self.scopes.get(&scope) {
            return known;
        }
        let file = self.node(scope).and_then(|node| node.number("file")).and_then(|number| {
            let file = self.files.get(&number).copied().unwrap_or_else(|| self.file(number));
            self.files.insert(number, file);
            file
        });
        self.scopes.insert(scope, file);
        file
    }

    fn file(&mut self, number: u32) -> Option<usize> {
        let node = self.node(number)?;
        let name = display(node.field("filename")?);
        let directory = node.field("directory").filter(|_| !name.starts_with('/'));
        let path = format!("{}/{name}", directory.map(display).unwrap_or_default());
        let parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
        let file = *self.paths.entry(parts.collect::<Vec<_>>().join("/")).or_insert_with(|| {
            self.map.files.push(SourceFile { name, text: None });
            self.map.files.len() - 1
        });
        if let Some(source) = node.field("source").filter(|source| !source.is_empty()) {
            self.map.files[file].text = Some(display(source));
        }
        Some(file)
    }
}
