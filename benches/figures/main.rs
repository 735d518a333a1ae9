//! Measures what `docs/benchmarks.md` reports, for each corpus kernel and as a geometric mean.
//!
//! `cargo bench -- NAME...` runs only those tables, and `CASE=text` only the kernels so named.

#[path = "../../tests/suite/corpus.rs"]
mod corpus;
mod long_runs;
mod probe;
mod scaling;
mod speed;
mod table;

const TABLES: [(&str, fn()); 7] = [
    ("instructions", speed::instructions),
    ("process", speed::process),
    ("wasm", speed::wasm),
    ("memory", speed::memory),
    ("simulator", speed::simulator),
    ("long-runs", long_runs::table),
    ("scaling", scaling::table),
];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, name, file] = &arguments[..]
        && flag == probe::FLAG
    {
        return probe::run(name, file);
    }
    let names = TABLES.map(|(name, _)| name);
    for word in &arguments {
        assert!(names.contains(&&**word), "there is no table {word:?}; the tables are {names:?}");
    }
    for (name, print) in TABLES {
        if arguments.is_empty() || arguments.iter().any(|word| word == name) {
            print();
        }
    }
}
