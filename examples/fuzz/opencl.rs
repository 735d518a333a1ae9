//! Random OpenCL C, through each clang on the PATH, against the same source on this machine.

use genplay::driver::clang::native::Clang;
use genplay_random::opencl::{BATCH, Build, Failed, Kernel, Tools, shrink};

use super::{Campaign, Result};

pub fn run(campaign: &Campaign) -> Result<()> {
    let host = Clang::find()?.0.display().to_string();
    let mut clangs: Vec<_> =
        Clang::all().iter().map(|clang| clang.0.display().to_string()).collect();
    if clangs.first() != Some(&host) {
        clangs = vec![host.clone()];
    }
    campaign.in_threads(|| {
        let tools = Tools::new(&host)?;
        while let Some(seeds) = campaign.seeds(BATCH) {
            let build = Build::new(seeds.start, &clangs);
            let kernels: Vec<_> = seeds.map(Kernel::new).collect();
            let failures = tools.check(&kernels, &build)?;
            campaign.pass((kernels.len() - failures.len()) as u64);
            for failed in failures {
                let deadline = campaign.fail(&failed.failure);
                let Failed { kernel, trial, failure } = shrink(failed, &tools, &build, deadline);
                campaign.save(kernel.seed, "cl", &format!("// {build}\n{}", kernel.source()))?;
                let ir = tools.ir(std::slice::from_ref(&kernel), &build)?;
                campaign.report(kernel.seed, ("ll", &ir), &trial, &failure)?;
            }
        }
        Ok(())
    })
}
