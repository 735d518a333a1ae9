//! What metadata and attributes say of a kernel and of its arguments.

use super::{
    lexer::{Lexer, Token, TokenKind, display},
    link::Head,
    parser::Parser,
};
use crate::{
    frontend::{
        Remarks,
        opencl::module::{Function, KernelAttributes},
    },
    support::diagnostic::{Diagnostic, Result},
};

impl<'a> Parser<'a> {
    /// It must directly follow the parsing of the kernel's body.
    pub fn kernel(
        &mut self,
        kernel: &mut Function,
        head: &Head<'a>,
        remarks: &mut Remarks,
    ) -> Result<KernelAttributes> {
        let may_flush_denormals = self.may_flush_denormals(head)?;
        let mut attributes =
            KernelAttributes { may_flush_denormals, ..KernelAttributes::default() };
        for &(kind, number) in &head.attachments {
            let is_required =
                matches!(kind.text, "reqd_work_group_size" | "intel_reqd_sub_group_size");
            let Some(node) = self.node(number)? else {
                if is_required {
                    let message = format!("the node !{number} is missing, so this is not honoured");
                    remarks.warn(kind.span, message, None);
                }
                continue;
            };
            let parameters = kernel.parameters.iter_mut().zip(node.items());
            let sizes: Option<Vec<u32>> = node.items().map(|size| size.parse().ok()).collect();
            match (kind.text, sizes.as_deref()) {
                ("kernel_arg_name", _) => parameters.for_each(|(it, name)| it.name = display(name)),
                ("kernel_arg_base_type", _) => {
                    parameters.for_each(|(it, ty)| it.declared = ty.into())
                }
                ("intel_reqd_sub_group_size", Some(&[size])) => {
                    attributes.sub_group_size = Some(size)
                }
                ("reqd_work_group_size", Some(sizes @ ([_] | [_, _] | [_, _, _]))) => {
                    attributes.group_size.insert([1; 3])[..sizes.len()].copy_from_slice(sizes);
                }
                ("dbg", _) => self.name_arguments(kernel, number, node.number("retainedNodes"))?,
                _ if is_required => {
                    let message = format!("the node !{number} does not hold a size");
                    return Err(Diagnostic::error(kind.span, message));
                }
                _ => {}
            }
        }
        Ok(attributes)
    }

    /// Gives each argument that has no name that of its variable in the debug information.
    fn name_arguments(
        &mut self,
        kernel: &mut Function,
        scope: u32,
        retained: Option<u32>,
    ) -> Result<()> {
        let mut variables = std::mem::take(&mut self.scope.variables);
        if let Some(retained) = retained.map(|list| self.node(list)).transpose()?.flatten() {
            variables.extend(retained.items().filter_map(|number| number.parse::<u32>().ok()));
        }
        for number in variables {
            if let Some(variable) = self.node(number)?
                && variable.number("scope") == Some(scope)
                && let (Some(position @ 1..), Some(name)) =
                    (variable.number("arg"), variable.field("name"))
                && let Some(parameter) = kernel.parameters.get_mut(position as usize - 1)
                && parameter.name.is_empty()
            {
                parameter.name = display(name);
            }
        }
        Ok(())
    }

    /// Denormals may always be kept, so only a clear permission to flush them counts.
    fn may_flush_denormals(&mut self, head: &Head<'a>) -> Result<bool> {
        let mut tokens = head.attributes.clone();
        for group in head.attributes.iter().filter(|token| token.kind == TokenKind::Hash) {
            let start =
                group.text.parse().ok().and_then(|number| self.index.attributes.get(&number));
            let Some(&start) = start else { continue };
            let (mut lexer, before) = (Lexer::new(self.text, start as usize), tokens.len());
            let is_in_group = |token: &Token| !token.starts_line && token.kind != TokenKind::End;
            tokens.extend(std::iter::repeat_with(|| lexer.token()).take_while(is_in_group));
            self.spend(
                tokens[before..].last().map_or(0, |last| (last.span.end - start) as usize * 16),
            )?;
        }
        let mode = |name: &str| {
            let found = tokens.windows(3).find(|it| it[0].text == name && it[1].text == "=");
            found.map(|tokens| tokens[2].text)
        };
        let mode = mode("denormal-fp-math-f32").or_else(|| mode("denormal-fp-math"));
        let flushes = |side| matches!(side, "preserve-sign" | "positive-zero");
        Ok(mode.is_some_and(|mode| mode.split(',').all(flushes)))
    }
}
