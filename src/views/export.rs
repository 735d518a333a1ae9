//! A compilation as files.

use super::{
    BINARY, Compilation, Result,
    data::{
        binary::{Export, ExportRequest},
        schedule::{Graph, GraphRequest},
        share::File,
    },
    picture, schedule,
};
use crate::{
    driver::{
        product,
        reading::{Reading, hex_block, hex_lines},
    },
    hardware::isa::text::Syntax,
    support::escape,
};

impl Compilation {
    /// The whole graph of a block, which by default is the largest, with the block's number.
    pub fn whole_graph(&self, stage: &str, block: Option<u32>) -> Result<(u32, Graph)> {
        let listing = self.listing(stage)?;
        let block = block.unwrap_or_else(|| schedule::main_block(listing));
        let request = GraphRequest { stage: stage.into(), block, expanded: Vec::new(), all: true };
        Ok((block, self.graph(&request)?))
    }

    pub fn export(&self, request: &ExportRequest) -> Result<File> {
        let draw = |draw: fn(&str, &Graph) -> String| -> Result<String> {
            let stage = request.stage.as_deref().unwrap_or(BINARY);
            let (block, graph) = self.whole_graph(stage, request.block)?;
            Ok(draw(&format!("{} on {}, block {block}", self.name(), self.target), &graph))
        };
        let (extension, text) = match request.format {
            Export::Assembly => ("asm", self.kernel.assembly(Syntax::Iga)),
            Export::Hex => ("hex", hex_lines(self.kernel.bytes()?)),
            Export::Image => ("json", escape::json(&self.image()?.to_json())),
            Export::Zebin => {
                let written =
                    Reading::new(self.text.clone(), self.target).and_then(|mut reading| {
                        product::zebin(&mut reading, None, (self.target, ""), self.options)
                    });
                ("zebin", hex_block(&written.map_err(|error| error.message)?))
            }
            Export::Svg => ("svg", draw(picture::svg)?),
            Export::Dot => ("dot", draw(picture::dot)?),
        };
        let stem = self.name().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = format!("{stem:.64}.{}.{extension}", self.target);
        Ok(File { name, text })
    }
}
