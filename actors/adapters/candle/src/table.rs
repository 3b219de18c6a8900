//! The one table of Ploy's own models.

use ploy_ports::Machine;

use crate::hardware::Hardware;
use crate::hub::{Checkpoint, HubFile};

const GB: u64 = 1_000_000_000;
/// Any other model gets the same, if it can take that many.
pub(crate) const CONTEXT: usize = 16_384;

pub struct Entry {
    /// What `--model` takes, in any case.
    pub name: &'static str,
    pub repository: &'static str,
    pub context_tokens: usize,
    /// With a full context.
    pub memory_bytes: u64,
    /// What the computer must have, for the model and the apps that it works in.
    pub(crate) least_memory_bytes: u64,
    /// With fewer physical cores and no GPU, it is not worth downloading to be timed.
    pub cores: usize,
    /// To a tenth of a gigabyte.
    pub download_bytes: u64,
    pub vision: bool,
    /// It is good enough to be shown the tools. Any other model is judged by its size.
    pub(crate) calls_tools: bool,
    /// Files at a fixed revision, so that what runs is what was tested. With none, the hub lists them.
    pub(crate) pinned: Option<Checkpoint<'static>>,
}

/// Best first.
pub(crate) static MODELS: [Entry; 4] = [
    Entry {
        name: "Saturn",
        repository: "Qwen/Qwen3-VL-8B-Instruct-GGUF",
        context_tokens: CONTEXT,
        memory_bytes: 9 * GB,
        least_memory_bytes: 20 * GB,
        cores: 12,
        download_bytes: 58 * GB / 10,
        vision: true,
        calls_tools: true,
        pinned: None,
    },
    Entry {
        name: "Saturn",
        repository: "Qwen/Qwen3-VL-4B-Instruct-GGUF",
        context_tokens: CONTEXT,
        memory_bytes: 6 * GB,
        least_memory_bytes: 10 * GB,
        cores: 6,
        download_bytes: 30 * GB / 10,
        vision: true,
        calls_tools: true,
        pinned: None,
    },
    Entry {
        name: "Veta",
        repository: "Qwen/Qwen3-VL-2B-Instruct-GGUF",
        context_tokens: CONTEXT,
        memory_bytes: 4 * GB,
        least_memory_bytes: 67 * GB / 10,
        cores: 4,
        download_bytes: 16 * GB / 10,
        vision: true,
        calls_tools: true,
        pinned: None,
    },
    Entry {
        name: "Starter",
        repository: "HuggingFaceTB/SmolLM3-3B",
        context_tokens: 8_192,
        memory_bytes: 42 * GB / 10,
        least_memory_bytes: 0,
        cores: 1,
        download_bytes: 62 * GB / 10,
        vision: false,
        calls_tools: false,
        pinned: Some(Checkpoint {
            revision: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
            files: &[
                HubFile {
                    name: "config.json",
                    bytes: 1_915,
                    sha256: Some("c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
                    id: "89ad848b8bbebe0ae085847b7b2e010a4aa1b408",
                },
                HubFile {
                    name: "tokenizer.json",
                    bytes: 17_208_819,
                    sha256: Some("7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"),
                    id: "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
                },
                HubFile {
                    name: "chat_template.jinja",
                    bytes: 5_572,
                    sha256: Some("a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39"),
                    id: "b7afcf5ba0240d4ab66ef6c349263d2ebd2543ba",
                },
                HubFile {
                    name: "model-00001-of-00002.safetensors",
                    bytes: 4_966_315_264,
                    sha256: Some("e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"),
                    id: "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
                },
                HubFile {
                    name: "model-00002-of-00002.safetensors",
                    bytes: 1_183_919_744,
                    sha256: Some("6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"),
                    id: "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
                },
            ],
        }),
    },
];

impl Entry {
    pub(crate) fn fits(&self, machine: &Machine) -> bool {
        self.least_memory_bytes <= machine.memory_bytes
    }

    pub(crate) fn may_be_quick(&self, hardware: Hardware) -> bool {
        hardware.has_gpu || hardware.cores >= self.cores
    }
}

/// One model of each name, best first: the largest that suits this computer, or else the smallest.
pub fn models(machine: &Machine) -> Vec<&'static Entry> {
    models_on(machine, Hardware::here())
}

pub(crate) fn models_on(machine: &Machine, hardware: Hardware) -> Vec<&'static Entry> {
    let suits = |entry: &&Entry| entry.fits(machine) && entry.may_be_quick(hardware);
    MODELS
        .chunk_by(|a, b| a.name == b.name)
        .filter_map(|sizes| sizes.iter().find(suits).or(sizes.last()))
        .collect()
}
