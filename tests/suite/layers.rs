//! A layer of `src` imports only from those before it.

use std::{fs, path::Path};

use regex_lite::Regex;

use crate::corpus::root;

const LAYERS: [&str; 9] =
    ["support", "hardware", "ir", "frontend", "middle", "backend", "run", "driver", "views"];

/// The layers that a path from the crate's root may begin with.
fn named_layers(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (at, prefix) in text.match_indices("crate::") {
        let (rest, mut depth, mut starts) = (&text[at + prefix.len()..], 0, true);
        for token in Regex::new(r"\w+|[{},]").unwrap().find_iter(rest).map(|it| it.as_str()) {
            match token {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," => starts = depth == 1,
                name if std::mem::take(&mut starts) => names.push(name),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    names
}

fn check(path: &Path, forbidden: &[&str]) {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| check(&entry.unwrap().path(), forbidden));
    }
    let text = fs::read_to_string(path).unwrap();
    let wrong = named_layers(&text).into_iter().find(|name| forbidden.contains(name));
    assert_eq!(wrong, None, "{} imports from a later layer", path.display());
}

#[test(each = LAYERS)]
fn imports_point_one_way(layer: &str) {
    let later = LAYERS.into_iter().skip_while(|it| *it != layer).skip(1);
    check(
        &root().join("src").join(layer),
        &later.chain(["api", "cli", "wasm"]).collect::<Vec<_>>(),
    );
}

#[test]
fn the_api_needs_no_views() {
    check(&root().join("src/api"), &["views"]);
}

#[test]
fn nested_imports_are_seen() {
    assert_eq!(
        named_layers("use crate::{ir::{a, run}, views::b}; crate::run::c()"),
        ["ir", "views", "run"]
    );
}
