//! The one table of Ploy's own models.

use ploy_ports::Machine;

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
    /// With fewer, Automatic finds it too slow.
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
        cores: 8,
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
        cores: 8,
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
        cores: 4,
        download_bytes: 16 * GB / 10,
        vision: true,
        calls_tools: true,
        pinned: None,
    },
    Entry {
        name: "Starter",
        repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        context_tokens: 4_096,
        memory_bytes: 3 * GB,
        cores: 1,
        download_bytes: 34 * GB / 10,
        vision: false,
        calls_tools: false,
        pinned: Some(Checkpoint {
            revision: "31b70e2e869a7173562077fd711b654946d38674",
            files: &[
                HubFile {
                    name: "config.json",
                    bytes: 908,
                    sha256: Some("994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
                    id: "207e75b189e8d8b72a8966dddcce5502f653e5ba",
                },
                HubFile {
                    name: "tokenizer.json",
                    bytes: 2_104_556,
                    sha256: Some("9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
                    id: "f922b1797f0c88e71addc8393787831f2477a4bd",
                },
                HubFile {
                    name: "model.safetensors",
                    bytes: 3_422_777_952,
                    sha256: Some("f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
                    id: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
                },
            ],
        }),
    },
];

impl Entry {
    /// A model may take three fifths of the memory. The rest is for the apps that it works in.
    pub(crate) fn fits(&self, machine: &Machine) -> bool {
        self.memory_bytes <= machine.memory_bytes / 5 * 3
    }
}

/// One model of each name, best first: the largest that fits this machine, or else the smallest.
pub fn models(machine: &Machine) -> Vec<&'static Entry> {
    let names = MODELS.chunk_by(|a, b| a.name == b.name);
    names.filter_map(|sizes| sizes.iter().find(|entry| entry.fits(machine)).or(sizes.last())).collect()
}
