//! Each compiler with its own defaults, both run in the simulator. `-- --nocapture` shows the table.

use std::fs;

use crate::{corpus::cases, harness::needs};

const FIGURES: [&str; 4] = ["issued", "sends", "cycles", "bytes"];

#[test(each = ["skl", "icl", "tgl", "dg2"])]
fn the_code_is_better_than_igcs(target: &str) {
    let options = genplay::Options::new(target).unwrap().set("abi", "intel").unwrap();
    let mut ratios: [Vec<(f64, String)>; 4] = Default::default();
    println!(
        "{:24}{:>16}{:>16}{:>16}{:>16}",
        format!("on {target}"),
        FIGURES[0],
        FIGURES[1],
        FIGURES[2],
        FIGURES[3]
    );
    for case in cases().into_iter().filter(|it| it.all_targets().contains(&target.parse().unwrap()))
    {
        let inputs = [
            case.path("kernel.ll"),
            needs::shared(&format!("corpus/{}/zebin/{target}.bin", case.name)),
        ];
        let [own, igc] = inputs.map(|path| {
            let kernel = genplay::open(&fs::read(path).unwrap(), &options).unwrap();
            let mut run: serde_json::Value =
                kernel.run(&case.read("launch.json")).unwrap().to_json().parse().unwrap();
            run["bytes"] = kernel.code().len().into();
            FIGURES.map(|figure| run[figure].as_f64().unwrap())
        });
        let mut row = format!("{:24}", case.name);
        for (index, all) in ratios.iter_mut().enumerate() {
            all.push((own[index] / igc[index], case.name.clone()));
            row += &format!("{:>11} {:.2}", own[index], own[index] / igc[index]);
        }
        println!("{row}");
    }
    for (figure, all) in FIGURES.iter().zip(ratios) {
        let mean = (all.iter().map(|it| it.0.ln()).sum::<f64>() / all.len() as f64).exp();
        let (worst, name) = all.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!(
            "{target}: {figure} over IGC's: geometric mean {mean:.3}, worst {worst:.2} in {name}"
        );
        assert!(mean < if *figure == "sends" { 1.0 } else { 0.75 }, "{figure}: {mean}");
    }
}
