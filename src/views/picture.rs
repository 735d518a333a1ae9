//! A dependency graph as SVG and as DOT.

use std::fmt::{self, Write};

use super::data::schedule::{Edge, EdgeKind, Graph, Node, Rect};
use crate::support::escape;

const INK: &str = "#1f2328";
const CRITICAL_FILL: &str = "#fff1c2";
const PLAIN_FILL: &str = "#f6f8fa";
const LEGEND_HEIGHT: u32 = 56;
const LEGEND_WIDTH: u32 = 480;

struct Style {
    kind: EdgeKind,
    name: &'static str,
    colour: &'static str,
    svg_dashes: &'static str,
    dot_style: &'static str,
}

const fn style(kind: EdgeKind, [name, colour, svg_dashes, dot_style]: [&'static str; 4]) -> Style {
    Style { kind, name, colour, svg_dashes, dot_style }
}

const STYLES: [Style; 5] = [
    style(EdgeKind::True, ["true", "#24292f", "none", "solid"]),
    style(EdgeKind::Anti, ["anti", "#0969da", "6 3", "dashed"]),
    style(EdgeKind::Output, ["output", "#8250df", "2 3", "dotted"]),
    style(EdgeKind::Memory, ["memory", "#1a7f37", "10 3 2 3", "dashed"]),
    style(EdgeKind::Barrier, ["barrier", "#cf222e", "14 4", "dotted"]),
];

fn style_of(edge: &Edge) -> &'static Style {
    STYLES.iter().find(|style| style.kind == edge.kind).expect("each kind has a style")
}

fn describe(edge: &Edge) -> String {
    let lost = if edge.lost { "LOST " } else { "" };
    format!("{lost}{} {}: {}", style_of(edge).name, edge.latency, edge.cause)
}

fn fill(node: &Node) -> &'static str {
    if node.critical { CRITICAL_FILL } else { PLAIN_FILL }
}

/// The critical path is thick as well as coloured.
fn stroke(critical: bool) -> u32 {
    if critical { 3 } else { 1 }
}

pub fn svg(title: &str, graph: &Graph) -> String {
    let mut text = String::new();
    write_svg(&mut text, title, graph).expect("a string takes any text");
    text
}

fn write_svg(out: &mut String, title: &str, graph: &Graph) -> fmt::Result {
    let (width, height) = (graph.width.max(LEGEND_WIDTH), graph.height + LEGEND_HEIGHT);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="monospace" font-size="12" fill="{INK}">
<title>{}</title>
<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
<rect width="{width}" height="{height}" fill="#fff"/>"##,
        escape::xml(title)
    )?;
    for edge in graph.edges.iter().filter(|edge| !edge.implied) {
        let Style { colour, svg_dashes, .. } = style_of(edge);
        let (x, y) = edge.label;
        let label = if edge.lost { "lost".into() } else { edge.latency.to_string() };
        writeln!(
            out,
            r#"<g><title>{}</title><path d="{}" fill="none" stroke="{colour}" stroke-width="{}" stroke-dasharray="{svg_dashes}" marker-end="url(#head)"/><text x="{x}" y="{y}" dx="4" dy="3" font-size="10" fill="{colour}" stroke="white" stroke-width="3" paint-order="stroke">{label}</text></g>"#,
            escape::xml(&describe(edge)),
            edge.path,
            stroke(edge.critical),
        )?;
    }
    for node in &graph.nodes {
        let Rect { x, y, width, height } = node.rect;
        writeln!(
            out,
            r#"<g><title>{}</title><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" fill="{}" stroke="{INK}" stroke-width="{}"/><text x="{}" y="{}" text-anchor="middle">{}</text></g>"#,
            escape::xml(&node.title),
            fill(node),
            stroke(node.critical),
            x + width / 2,
            y + height / 2 + 4,
            escape::xml(&node.text),
        )?;
    }
    let y = graph.height;
    for (Style { name, colour, svg_dashes, .. }, x) in STYLES.iter().zip((12..).step_by(92)) {
        writeln!(
            out,
            r#"<path d="M{x} {y}h28" stroke="{colour}" stroke-dasharray="{svg_dashes}"/><text x="{x}" y="{y}" dx="32" dy="4">{name}</text>"#
        )?;
    }
    let cycles = graph.critical_cycles;
    let implied = graph.edges.iter().filter(|edge| edge.implied).count();
    writeln!(
        out,
        r#"<text x="12" y="{y}" dy="26">Thick: the critical path, {cycles} cycles by the model's estimate</text>
<text x="12" y="{y}" dy="44">Left out: {implied} edges that others imply</text>
</svg>"#
    )
}

pub fn dot(title: &str, graph: &Graph) -> String {
    let nodes = graph.nodes.iter().map(|node| {
        let (label, fill, width) = (escape::dot(&node.title), fill(node), stroke(node.critical));
        format!("  n{} [label=\"{label}\", fillcolor=\"{fill}\", penwidth={width}];\n", node.row)
    });
    let edges = graph.edges.iter().map(|edge| {
        let Style { colour, dot_style, .. } = style_of(edge);
        format!(
            "  n{} -> n{} [label=\"{}\", color=\"{colour}\", style={dot_style}, penwidth={}];\n",
            edge.from,
            edge.to,
            escape::dot(&describe(edge)),
            stroke(edge.critical)
        )
    });
    format!(
        "digraph schedule {{\n  label=\"{}\";\n  \
         node [shape=box, style=filled, fontname=monospace];\n{}}}\n",
        escape::dot(title),
        nodes.chain(edges).collect::<String>()
    )
}
