//! Prints a Markdown table as its rows are measured.

pub struct Table {
    /// The sum of the logarithms in each column, and how many there are.
    logarithms: Vec<(f64, u32)>,
}

fn show(value: Option<f64>) -> String {
    match value {
        None => "-".into(),
        Some(100.0..) => format!("{:.0}", value.unwrap_or_default()),
        Some(value) => format!("{value:.3}"),
    }
}

fn line(name: &str, cells: impl Iterator<Item = String>) {
    println!("| {name:<24} |{}", cells.map(|cell| format!(" {cell:>16} |")).collect::<String>());
}

impl Table {
    pub fn new(title: &str, columns: &[&str]) -> Self {
        println!("\n## {title}\n");
        line("", columns.iter().map(|&column| column.into()));
        line("---", columns.iter().map(|_| "---:".into()));
        Self { logarithms: vec![(0.0, 0); columns.len()] }
    }

    pub fn row(&mut self, name: &str, values: &[Option<f64>]) {
        line(name, values.iter().map(|&value| show(value)));
        for ((sum, count), value) in self.logarithms.iter_mut().zip(values) {
            *sum += value.map_or(0.0, f64::ln);
            *count += u32::from(value.is_some());
        }
    }

    pub fn geometric_mean(self) {
        let mean = |(sum, count): (f64, u32)| (count > 0).then(|| (sum / f64::from(count)).exp());
        line("geometric mean", self.logarithms.into_iter().map(mean).map(show));
    }
}

pub fn skip(title: &str, reason: &str) {
    println!("\n## {title}\n\nSkipped: {reason}.");
}
