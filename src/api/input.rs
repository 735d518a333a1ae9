//! Any input, read through clang if it is C, with its messages at their places in what was given.

use std::sync::Arc;

use super::{Kernel, Message, Options};
use crate::{
    driver::{
        clang, pipeline,
        product::Product,
        reading::{self, Chosen, Reading},
    },
    frontend::spirv,
    support::{diagnostic::Diagnostic, options, text::Text},
};

pub struct Input {
    pub reading: Reading,
    /// The OpenCL C that the reading is the IR of.
    source: Option<Text>,
}

impl Input {
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Message> {
        let (text, source) = match clang::recognise("", bytes) {
            #[cfg(not(target_arch = "wasm32"))]
            Some(kind) => {
                let source = clang::Source {
                    text: String::from_utf8_lossy(bytes).into(),
                    ..options.source.clone()
                };
                let output = clang::native::Clang::find().and_then(|clang| match kind {
                    clang::Kind::Source => clang.compile(&source, options.target),
                    clang::Kind::Bitcode => clang.disassemble(bytes),
                });
                let clang::native::Output { ir, log, .. } = output.map_err(Message::new)?;
                let ir = ir.map_err(|cause| Message::new(cause.unwrap_or(log)))?;
                (ir, (kind == clang::Kind::Source).then(|| Text::new(source.text)))
            }
            _ => (
                reading::text_of(bytes.into()).map_err(Message::new)?,
                options.translated.then(|| Text::new(options.source.text.clone())),
            ),
        };
        let specialise =
            |text: String, (id, value): &(u32, String)| spirv::specialise(&text, *id, value);
        let text = Arc::new(Text::new(
            options.specs.iter().try_fold(text, specialise).map_err(Message::new)?,
        ));
        let reading = Reading::new(text.clone(), options.target)
            .map_err(|error| Message::about(&text, &error))?;
        Ok(Self { reading, source })
    }

    pub fn message(&self, diagnostic: &Diagnostic) -> Message {
        let Reading { text, source_map, .. } = &self.reading;
        match &self.source {
            Some(source) => Message::about(source, &source_map.relocate(diagnostic, source)),
            None => Message::about(text, &source_map.annotate(diagnostic)),
        }
    }

    pub fn kernel(mut self, options: &Options) -> Result<Kernel, Message> {
        let Options { target, kernel, settings, .. } = options;
        let (text, source_map) = (self.reading.text.clone(), self.reading.source_map.clone());
        let product =
            match self.reading.choose(kernel.as_deref()).map_err(|error| self.message(&error))? {
                Chosen::Machine(code) => Product::foreign(text, *code),
                Chosen::Ir(function) => {
                    let compiled = match settings.undo {
                        options::Undo::None => {
                            pipeline::compile(*function.clone(), *target, settings)
                        }
                        _ => pipeline::compile_checked(
                            *function.clone(),
                            *target,
                            settings,
                            &mut |_, _| {},
                        ),
                    };
                    Product::new(
                        text,
                        source_map,
                        *function,
                        compiled.map_err(|error| self.message(&error))?,
                    )
                }
            };
        product.image().map_err(Message::new)?;
        let warnings = self.reading.warnings.iter().map(|warning| self.message(warning)).collect();
        Ok(Kernel { product, warnings })
    }
}
