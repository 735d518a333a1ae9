//! The passes from IR to IR.

use crate::{diagnostic::Result, ir::Function, options::Options, target::Target};

/// Optimises `function` unless the options say not to, and lowers it to what `target` can select.
pub fn run(
    function: &mut Function,
    _target: Target,
    _options: &Options,
    observe: &mut dyn FnMut(&'static str, &Function),
) -> Result<()> {
    observe("simplify", function);
    Ok(())
}
