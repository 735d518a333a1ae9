//! The corpus cases under `tests/corpus`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use genplay::hardware::target::Target;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Case {
    pub name: String,
}

/// Every case, or those whose name contains the environment variable `CASE`.
pub fn cases() -> Vec<Case> {
    let filter = std::env::var("CASE").unwrap_or_default();
    let entries = fs::read_dir(root().join("tests/corpus")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.into_iter().filter(|name| name.contains(&filter)).map(|name| Case { name }).collect()
}

impl Case {
    #[allow(dead_code, reason = "the benchmarks share this file")]
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned() }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        root().join("tests/corpus").join(&self.name).join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn peers(&self) -> serde_json::Value {
        serde_json::from_str(&self.read("peers.json")).unwrap()
    }

    /// Those of Beignet, and the later ones too unless the case has doubles.
    #[allow(dead_code)]
    pub fn all_targets(&self) -> Vec<Target> {
        let has_doubles = self.read("kernel.cl").contains("cl_khr_fp64");
        let later = [Target::Icl, Target::Tgl, Target::Dg2].into_iter().filter(|_| !has_doubles);
        self.targets().into_iter().chain(later).collect()
    }

    pub fn targets(&self) -> Vec<Target> {
        serde_json::from_value(self.peers()["targets"].take()).unwrap()
    }
}
