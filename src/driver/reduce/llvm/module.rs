//! Just enough of the structure of LLVM IR text to keep it valid while it is edited.

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub struct Block {
    /// With its `%`.
    label: String,
    /// An instruction to a line, and the terminator last.
    pub lines: Vec<String>,
}

#[derive(Clone)]
pub struct Function {
    head: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Default)]
pub struct Module {
    /// The lines outside the functions.
    globals: Vec<String>,
    pub functions: Vec<Function>,
}

/// Splits a line into names with their sigils, strings, and single characters.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let sigil = usize::from(matches!(first, '%' | '@' | '!' | '#' | '$'));
        let is_letter = |c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c);
        let length = match rest[sigil..].strip_prefix('"') {
            Some(quoted) => sigil + 1 + quoted.find('"').map_or(quoted.len(), |end| end + 1),
            None if sigil == 1 => 1 + rest[1..].find(|c| !is_letter(c)).unwrap_or(rest.len() - 1),
            None => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

/// The values, labels, types, globals, attribute groups and metadata that a line mentions.
pub fn names(line: &str) -> impl Iterator<Item = &str> {
    tokens(line).filter(|token| token.len() > 1 && !token.starts_with('"'))
}

pub fn rename(line: &str, new: impl Fn(&str) -> Option<String>) -> String {
    let renamed = |token: &str| token.starts_with('%').then(|| new(token)).flatten();
    tokens(line).map(|token| renamed(token).unwrap_or_else(|| token.into())).collect()
}

pub fn defined(line: &str) -> Option<&str> {
    tokens(line).next().filter(|name| name.starts_with('%'))
}

pub fn opcode(line: &str) -> &str {
    let rest = &line[defined(line).map_or(0, str::len)..];
    rest.split([' ', '\t', '=', ',']).find(|word| !word.is_empty()).unwrap_or_default()
}

/// The target of each of a terminator's edges.
pub fn labels(line: &str) -> impl Iterator<Item = &str> {
    line.split("label ").skip(1).filter_map(defined)
}

/// What comes before a phi's edges, and the value and the block of each.
pub fn incoming(phi: &str) -> (&str, Vec<(&str, &str)>) {
    let (mut edges, mut at, mut depth, mut open, mut first) = (Vec::new(), 0, 0, 0, phi.len());
    for token in tokens(phi) {
        depth += i32::from(token == "[") - i32::from(token == "]");
        if (token, depth) == ("[", 1) {
            open = at;
        } else if (token, depth) == ("]", 0)
            && let Some((value, label)) = phi[open + 1..at].rsplit_once(',')
            && defined(label.trim()) == Some(label.trim())
        {
            edges.push((value.trim(), label.trim()));
            first = first.min(open);
        }
        at += token.len();
    }
    (&phi[..first], edges)
}

/// The line without `, !dbg !7`, or nothing if it is all debug information.
fn without_debug(line: &str) -> String {
    let is_debug =
        line.starts_with("#dbg_") || line.contains("@llvm.dbg.") || line.starts_with("!llvm.dbg");
    // A loop's metadata holds locations too, but may also steer the optimiser.
    let mut kept = if is_debug { String::new() } else { line.to_owned() };
    if let Some((before, after)) = kept.split_once(" !dbg !") {
        kept = before.trim_end_matches(',').to_owned()
            + after.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    kept
}

impl Module {
    pub fn parse(text: &str) -> Self {
        let (mut module, mut is_inside, mut is_in_switch) = (Self::default(), false, false);
        for line in text.lines() {
            let line: String = tokens(line).take_while(|token| *token != ";").collect();
            let line = line.trim();
            match module.functions.last_mut().filter(|_| is_inside) {
                _ if line.is_empty() || line == "{" => {}
                None if line.starts_with("define") => {
                    let head = line.trim_end_matches('{').trim_end().into();
                    module.functions.push(Function { head, blocks: Vec::new() });
                    is_inside = true;
                }
                None => module.globals.push(line.into()),
                Some(_) if line == "}" => is_inside = false,
                Some(function) => {
                    function.add(line, is_in_switch);
                    is_in_switch =
                        (is_in_switch || opcode(line) == "switch") && !line.contains(']');
                }
            }
        }
        module
    }

    pub fn normalised(text: &str) -> Self {
        let is_number = |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_digit());
        let named = |name: &str| is_number(&name[1..]).then(|| format!("%_{}", &name[1..]));
        let line = |line: &str| {
            let is_numbered = line.split_once(':').is_some_and(|(label, _)| is_number(label));
            format!(
                "{}{}\n",
                if is_numbered { "_" } else { "" },
                rename(&without_debug(line), named)
            )
        };
        let mut module = Self::parse(&text.lines().map(str::trim).map(line).collect::<String>());
        module.functions.iter_mut().for_each(Function::label_entry);
        module
    }

    /// What the kernels need, or the named kernel alone.
    pub fn text(mut self, kernel: Option<&str>) -> String {
        self.functions.iter_mut().for_each(Function::clean);
        let functions = self.functions.iter().map(Function::text);
        let items: Vec<_> =
            self.globals.iter().map(|line| format!("{line}\n")).chain(functions).collect();
        let index: FxHashMap<_, _> = items.iter().map(|item| (subject(item), item)).collect();
        let is_root = |item: &&String| match kernel {
            _ if !item.starts_with("define") => item.starts_with("target"),
            Some(name) => subject(item).trim_matches(['@', '"']) == name,
            None => item.contains("spir_kernel") || self.functions.len() == 1,
        };
        let mut pending: Vec<_> = items.iter().filter(is_root).collect();
        let mut needed = FxHashSet::default();
        while let Some(item) = pending.pop() {
            if needed.insert(item) {
                pending.extend(names(item).filter_map(|name| index.get(name)));
                // A bare `comdat` stands for the one with the global's own name.
                pending.extend(
                    index
                        .get(&*subject(item).replacen('@', "$", 1))
                        .filter(|_| item.contains("comdat")),
                );
            }
        }
        // Types must be defined before they are used, and the rest reads best after the code.
        let mut kept: Vec<_> = items.iter().filter(|item| needed.contains(item)).collect();
        kept.sort_by_key(|item| {
            ["declare", "attributes", "!"].iter().any(|it| item.starts_with(it))
        });
        kept.into_iter().cloned().collect()
    }
}

/// The name that a function or a line outside one defines.
fn subject(item: &str) -> &str {
    let is_function = item.starts_with("define") || item.starts_with("declare");
    names(item).find(|name| !is_function || name.starts_with('@')).unwrap_or_default()
}

impl Function {
    fn add(&mut self, line: &str, continues: bool) {
        let label = line.strip_suffix(':').map(|label| format!("%{label}"));
        if label.is_some() || self.blocks.is_empty() {
            self.blocks.push(Block { label: label.clone().unwrap_or_default(), lines: Vec::new() });
        }
        let Some(Block { lines, .. }) = self.blocks.last_mut().filter(|_| label.is_none()) else {
            return;
        };
        match lines.last_mut().filter(|_| continues) {
            Some(last) => *last += &format!(" {line}"),
            None => lines.push(line.into()),
        }
    }

    /// An entry with no label is the one block that a phi can name and that has none.
    fn label_entry(&mut self) {
        let phis = self.blocks.iter().flat_map(|it| &it.lines).filter(|line| opcode(line) == "phi");
        let known: FxHashSet<_> = self.blocks.iter().map(|block| &*block.label).collect();
        let label =
            phis.flat_map(|phi| incoming(phi).1).map(|it| it.1).find(|it| !known.contains(it));
        let label = label.unwrap_or("%_entry").to_owned();
        if let Some(entry) = self.blocks.first_mut().filter(|entry| entry.label.is_empty()) {
            entry.label = label;
        }
    }

    /// Drops unreachable blocks and the edges of phis that are gone, and joins straight runs.
    fn clean(&mut self) {
        let Some(entry) = self.blocks.first().map(|block| block.label.clone()) else { return };
        let targets: FxHashMap<_, _> =
            self.blocks.iter().map(|it| (it.label.clone(), it.targets())).collect();
        let mut sources = FxHashMap::from_iter([(entry.clone(), Vec::new())]);
        let mut pending = vec![entry];
        while let Some(label) = pending.pop() {
            for target in targets.get(&label).into_iter().flatten() {
                pending.extend((!sources.contains_key(target)).then(|| target.clone()));
                sources.entry(target.clone()).or_default().push(label.clone());
            }
        }

        let (mut blocks, mut joined) = (Vec::<Block>::new(), FxHashMap::default());
        for mut block in std::mem::take(&mut self.blocks) {
            let Some(sources) = sources.get(&block.label) else { continue };
            block.keep_edges_from(sources);
            let is_plain =
                sources.len() == 1 && block.lines.iter().all(|line| opcode(line) != "phi");
            match blocks.last_mut().filter(|last| is_plain && last.targets() == [&*block.label]) {
                Some(last) => {
                    last.lines.pop();
                    last.lines.extend(block.lines);
                    joined.insert(block.label, last.label.clone());
                }
                None => blocks.push(block),
            }
        }
        for line in blocks.iter_mut().flat_map(|block| &mut block.lines) {
            *line = rename(line, |name| joined.get(name).cloned());
        }
        self.blocks = blocks;
    }

    fn text(&self) -> String {
        let block = |Block { label, lines }: &Block| {
            let label = label.strip_prefix('%').map(|label| format!("{label}:\n"));
            label
                .into_iter()
                .chain(lines.iter().map(|line| format!("  {line}\n")))
                .collect::<String>()
        };
        format!("{} {{\n{}}}\n", self.head, self.blocks.iter().map(block).collect::<String>())
    }
}

impl Block {
    fn targets(&self) -> Vec<String> {
        self.lines.last().into_iter().flat_map(|line| labels(line)).map(String::from).collect()
    }

    /// A phi has one entry for each edge, so two where a switch comes twice.
    fn keep_edges_from(&mut self, sources: &[String]) {
        for line in self.lines.iter_mut().filter(|line| opcode(line) == "phi") {
            let (head, edges) = incoming(line);
            let edge = |source| edges.iter().find(|edge| edge.1 == source);
            let kept: Vec<_> = sources
                .iter()
                .filter_map(edge)
                .map(|(value, label)| format!("[ {value}, {label} ]"))
                .collect();
            *line = head.to_owned() + &kept.join(", ");
        }
    }
}
