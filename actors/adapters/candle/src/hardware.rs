//! What this computer computes with.

use std::sync::LazyLock;

use crate::job::variable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hardware {
    /// Physical ones, since a core's second thread adds little to this work.
    pub cores: usize,
    /// One that this build can open. Whether it computes rightly is tried as a model loads.
    pub has_gpu: bool,
}

impl Hardware {
    pub fn here() -> Self {
        static HERE: LazyLock<Hardware> = LazyLock::new(|| {
            // A container or an affinity mask may allow fewer.
            let allowed = std::thread::available_parallelism().map_or(1, usize::from);
            let is_off =
                variable("PLOY_GPU").is_some_and(|choice| choice.as_os_str().eq_ignore_ascii_case("off"));
            Hardware {
                cores: num_cpus::get_physical().min(allowed),
                has_gpu: !is_off && ploy_decoder::has_gpu(),
            }
        });
        *HERE
    }
}
