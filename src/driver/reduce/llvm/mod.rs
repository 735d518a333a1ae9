//! Smaller versions of LLVM IR, each as valid for clang as the text that it comes from.
//!
//! An edit drops instructions, puts an operand in place of a result, decides a branch or drops
//! metadata. Then `module` removes what has become unreachable or unused.

mod module;

use std::ops::Range;

use module::{Module, defined, labels, names, opcode, rename};

use super::{Editable, Size, WAYS};

/// These give a value of the type of their last two operands.
const KEEP_THEIR_TYPE: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor \
    fadd fsub fmul fdiv frem fneg select freeze";

pub struct Listing {
    module: Module,
    /// The function, the block and the line of each instruction.
    places: Vec<[usize; 3]>,
}

/// The kernel and all that it needs, with a name for each numbered value and with no debug
/// information. LLVM would refuse a gap in the numbers.
pub fn tidy(text: &str, kernel: &str) -> String {
    Module::normalised(text).text(Some(kernel))
}

impl Listing {
    pub fn new(text: &str) -> Self {
        let module = Module::parse(text);
        let mut places = Vec::new();
        for (f, function) in module.functions.iter().enumerate() {
            for (b, block) in function.blocks.iter().enumerate() {
                places.extend((0..block.lines.len()).map(|line| [f, b, line]));
            }
        }
        Self { module, places }
    }

    fn line(&self, place: usize) -> &str {
        let [function, block, line] = self.places[place];
        &self.module.functions[function].blocks[block].lines[line]
    }

    /// Leaves out the instructions, and uses `substitute` for their values.
    fn cut(&self, places: impl DoubleEndedIterator<Item = usize>, substitute: &str) -> String {
        let mut module = self.module.clone();
        let mut gone = vec![Vec::new(); module.functions.len()];
        for place in places.rev() {
            let [function, block, line] = self.places[place];
            module.functions[function].blocks[block].lines.remove(line);
            gone[function].extend(defined(self.line(place)));
        }
        for (function, mut gone) in module.functions.iter_mut().zip(gone) {
            gone.sort_unstable();
            for line in function.blocks.iter_mut().flat_map(|block| &mut block.lines) {
                *line =
                    rename(line, |name| gone.binary_search(&name).ok().map(|_| substitute.into()));
            }
        }
        module.text(None)
    }
}

impl Editable for Listing {
    fn places(&self) -> usize {
        self.places.len()
    }

    fn size(&self) -> Size {
        let detail = (0..self.places()).map(|place| names(self.line(place)).count()).sum();
        Size { instructions: self.places(), detail }
    }

    fn without(&self, range: Range<usize>, _tidily: bool) -> String {
        let is_terminator = |&place: &usize| {
            matches!(opcode(self.line(place)), "br" | "switch" | "ret" | "unreachable")
        };
        self.cut(range.filter(|place| !is_terminator(place)), "zeroinitializer")
    }

    fn simplified(&self, place: usize, way: usize) -> Option<String> {
        let line = self.line(place);
        let rewritten = |new: String| {
            let ([function, block, at], mut module) = (self.places[place], self.module.clone());
            module.functions[function].blocks[block].lines[at] = new;
            Some(module.text(None))
        };
        let operands: Vec<_> = match opcode(line) {
            _ if way == WAYS - 1 => return rewritten(line.split_once(", !")?.0.into()),
            "br" | "switch" => return rewritten(format!("br label {}", labels(line).nth(way)?)),
            // The one value of a phi with one edge is there wherever the phi is.
            "phi" => module::incoming(line).1.into_iter().map(|it| it.0).collect(),
            word if KEEP_THEIR_TYPE.split(' ').any(|it| it == word) => {
                // A select's first operand is its condition.
                let operands = if word == "select" {
                    line.split_once(", ")?.1
                } else {
                    line.split_once(" = ")?.1
                };
                names(operands).filter(|name| name.starts_with('%')).collect()
            }
            _ => return None,
        };
        let is_safe = opcode(line) != "phi" || operands.len() == 1;
        Some(self.cut([place].into_iter(), operands.get(way).filter(|_| is_safe)?))
    }
}
