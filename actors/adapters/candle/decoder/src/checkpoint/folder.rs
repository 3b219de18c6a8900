//! A checkpoint as `transformers` saves it: `config.json`, `tokenizer.json`, `*.safetensors` and a chat template.

use std::fs;
use std::path::{Path, PathBuf};

use candle_core::DType;
use candle_core::quantized::GgmlDType;
use candle_core::safetensors::MmapedSafetensors;
use candle_transformers::models::llama::LlamaConfig;
use serde_json::Value;

use crate::shape::{Family, Shape, TowerShape};
use crate::{ChatTemplate, Error};

pub struct Folder {
    path: PathBuf,
    config: Value,
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let config = fs::read(path.join("config.json"))?;
        Ok(Self {
            path: path.to_owned(),
            config: serde_json::from_slice(&config).map_err(|_| Error::Damaged)?,
        })
    }

    pub fn tokenizer(&self) -> Result<Vec<u8>, Error> {
        Ok(fs::read(self.path.join("tokenizer.json"))?)
    }

    /// It has a file of its own, or else is among the tokenizer's settings, alone or as the default of several.
    pub fn chat_template(&self) -> Result<ChatTemplate, Error> {
        let read = |name: &str| {
            let file = Some(self.path.join(name)).filter(|file| file.exists());
            file.map(fs::read_to_string).transpose().map_err(|_| Error::Damaged)
        };
        let settings = read("tokenizer_config.json")?.map(|json| serde_json::from_str::<Value>(&json));
        let settings = settings.transpose().map_err(|_| Error::Damaged)?.unwrap_or_default();
        let mut several = settings["chat_template"].as_array().into_iter().flatten();
        let within = several
            .find(|it| it["name"] == "default")
            .map_or(&settings["chat_template"], |it| &it["template"]);
        let text =
            |value: &Value| value.get("content").unwrap_or(value).as_str().unwrap_or_default().to_owned();
        Ok(ChatTemplate {
            source: read("chat_template.jinja")?.unwrap_or_else(|| text(within)),
            bos_token: text(&settings["bos_token"]),
            eos_token: text(&settings["eos_token"]),
        })
    }

    pub fn shape(&self) -> Result<Shape, Error> {
        let unsupported = |json: &Value, key: &str| Err(Error::Unsupported(format!("{key} = {}", json[key])));
        let (family, text) = match self.config["model_type"].as_str() {
            Some("llama") => (Family::Llama, &self.config),
            Some("smollm3") => (Family::SmolLm3, &self.config),
            Some("qwen3") => (Family::Qwen3, &self.config),
            Some("qwen3_vl") => (Family::Qwen3Vl, &self.config["text_config"]),
            _ => return unsupported(&self.config, "model_type"),
        };
        if self.config["quantization_config"].is_object() {
            return unsupported(&self.config["quantization_config"], "quant_method");
        }
        for key in ["attention_bias", "mlp_bias", "use_sliding_window"] {
            if text[key] == true {
                return unsupported(text, key);
            }
        }
        // Version 5 of transformers renamed this, and moved `rope_theta` into it.
        let rope = text.get("rope_parameters").unwrap_or(&text["rope_scaling"]);
        for key in ["rope_type", "type"] {
            if rope[key].as_str().is_some_and(|kind| kind != "default" && kind != "mrope") {
                return unsupported(rope, key);
            }
        }
        // All the families name their sizes as Llama does.
        let mut sizes = text.as_object().cloned().unwrap_or_default();
        sizes.remove("rope_scaling");
        let config: LlamaConfig = serde_json::from_value(sizes.into()).map_err(|_| Error::Damaged)?;
        let heads = config.num_attention_heads;
        // This has a 0 for each layer with no rotary positions, and overrules the interval.
        let listed = text["no_rope_layers"].as_array().map(|list| list.iter().take(config.num_hidden_layers));
        let shape = Shape {
            family,
            layers: config.num_hidden_layers,
            width: config.hidden_size,
            inner_width: config.intermediate_size,
            heads,
            kv_heads: config.num_key_value_heads(),
            head_width: number(&text["head_dim"]).unwrap_or(config.hidden_size / heads.max(1)),
            vocabulary: config.vocab_size,
            positions: config.max_position_embeddings,
            norm_epsilon: config.rms_norm_eps as f32,
            rope_theta: rope["rope_theta"].as_f64().map_or(config.rope_theta, |theta| theta as f32),
            picture_pairs: [1, 2].map(|axis| number(&rope["mrope_section"][axis]).unwrap_or(0)),
            no_rope_interval: match (family, listed.clone()) {
                (Family::SmolLm3, Some(mut list)) => {
                    list.position(|it| *it == 0).map_or(0, |first| first + 1)
                }
                (Family::SmolLm3, None) => number(&text["no_rope_layer_interval"]).unwrap_or(4),
                _ => 0,
            },
            tied: self.config["tie_word_embeddings"]
                .as_bool()
                .or(config.tie_word_embeddings)
                .unwrap_or(family == Family::SmolLm3),
        };
        if listed.into_iter().flatten().enumerate().any(|(layer, it)| shape.has_rope(layer) == (*it == 0)) {
            return unsupported(text, "no_rope_layers");
        }
        Ok(shape)
    }

    pub fn tower_shape(&self) -> Result<TowerShape, Error> {
        let config = &self.config["vision_config"];
        let size = |key: &str| number(&config[key]).ok_or(Error::Damaged);
        let deepstack = config["deepstack_visual_indexes"].as_array().ok_or(Error::Damaged)?;
        Ok(TowerShape {
            layers: size("depth")?,
            width: size("hidden_size")?,
            inner_width: size("intermediate_size")?,
            heads: size("num_heads")?,
            patch: size("patch_size")?,
            merge: size("spatial_merge_size")?,
            grid: size("num_position_embeddings")?.isqrt(),
            out_width: size("out_hidden_size")?,
            deepstack: deepstack.iter().filter_map(number).collect(),
        })
    }

    pub fn read<T>(
        &self,
        name: &str,
        take: impl FnOnce(GgmlDType, &[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut shards: Vec<PathBuf> =
            fs::read_dir(&self.path)?.flatten().map(|entry| entry.path()).collect();
        // macOS leaves a hidden `._` file beside each one on some disks.
        shards.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".safetensors") && !name.starts_with('.')
        });
        #[allow(unsafe_code)]
        // SAFETY: a checkpoint is only read, and a download replaces its files by renaming.
        let shards = unsafe { MmapedSafetensors::multi(&shards) }.map_err(|_| Error::Damaged)?;
        let nested = name.replacen("model.", "model.language_model.", 1);
        let tensor = shards.get(name).or_else(|_| shards.get(&nested)).map_err(|_| Error::Damaged)?;
        let kind = match DType::try_from(tensor.dtype()) {
            Ok(DType::F32) => GgmlDType::F32,
            Ok(DType::F16) => GgmlDType::F16,
            Ok(DType::BF16) => GgmlDType::BF16,
            _ => return Err(Error::Unsupported(format!("dtype = {:?}", tensor.dtype()))),
        };
        take(kind, tensor.data())
    }
}
