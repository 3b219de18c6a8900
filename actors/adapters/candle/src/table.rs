//! The one table of Ploy's own models.

use ploy_runtime::text;
use ploy_runtime::text::Text;

const GB: u64 = 1_000_000_000;

pub struct Entry {
    /// What `--model` takes, in any case.
    pub name: &'static str,
    pub repository: &'static str,
    pub context_tokens: usize,
    pub memory_bytes: u64,
    pub vision: bool,
    /// `None` for a model that the decoder can't run yet.
    pub checkpoint: Option<Checkpoint>,
}

/// Files at a fixed revision, so that what runs is what was tested.
pub struct Checkpoint {
    pub revision: &'static str,
    pub files: &'static [HubFile],
}

pub struct HubFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
    /// The hub's cache names a small file by its Git object id, and a large one by its SHA-256.
    pub git_id: Option<&'static str>,
}

/// Best first.
pub static MODELS: [Entry; 3] = [
    Entry {
        name: "Saturn",
        repository: "Qwen/Qwen3-VL-8B-Instruct-GGUF",
        context_tokens: 16_384,
        memory_bytes: 9 * GB,
        vision: true,
        checkpoint: None,
    },
    Entry {
        name: "Veta",
        repository: "Qwen/Qwen3-VL-2B-Instruct-GGUF",
        context_tokens: 16_384,
        memory_bytes: 4 * GB,
        vision: true,
        checkpoint: None,
    },
    Entry {
        name: "Starter",
        repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        context_tokens: STARTER_CONTEXT,
        memory_bytes: 3 * GB,
        vision: false,
        checkpoint: Some(Checkpoint {
            revision: "31b70e2e869a7173562077fd711b654946d38674",
            files: &[
                HubFile {
                    name: "config.json",
                    bytes: 908,
                    sha256: "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
                    git_id: Some("207e75b189e8d8b72a8966dddcce5502f653e5ba"),
                },
                HubFile {
                    name: "tokenizer.json",
                    bytes: 2_104_556,
                    sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
                    git_id: Some("f922b1797f0c88e71addc8393787831f2477a4bd"),
                },
                HubFile {
                    name: "model.safetensors",
                    bytes: 3_422_777_952,
                    sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
                    git_id: None,
                },
            ],
        }),
    },
];

/// A model from a folder gets the same.
pub(crate) const STARTER_CONTEXT: usize = 4_096;

impl Entry {
    pub fn download_bytes(&self) -> Option<u64> {
        Some(self.checkpoint.as_ref()?.files.iter().map(|file| file.bytes).sum())
    }
}

/// Why Automatic took `chosen`.
pub(crate) fn automatic_reason(chosen: &Entry) -> Text {
    let name = chosen.name;
    text!(
        "Automatic chose {name}, the only model that this version of Ploy can run by itself.",
        "O modo Automático escolheu o {name}, o único modelo que esta versão do Ploy corre por si."
    )
}
