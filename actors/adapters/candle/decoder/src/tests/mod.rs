//! The decoder against candle-transformers' Llama, on a tiny checkpoint with seeded weights.

mod transformers;

use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{DType, Device, Tensor};
use candle_transformers::models::llama;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
pub use crate::math::distance;

pub const NEVER: Stopped = &|| false;
const VOCABULARY: usize = 112;

/// Seeded values between -1 and 1.
pub fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let next = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    (0..count).map(next).collect()
}

fn some_tokens(seed: u64, count: usize) -> Vec<Token> {
    noise(seed, count).iter().map(|value| (value.abs() * 100.0) as Token).collect()
}

struct Tiny {
    folder: TempDir,
    config: Value,
    tensors: HashMap<String, Tensor>,
}

impl Tiny {
    fn new(tied: bool) -> Self {
        Self::of("llama", 2, tied)
    }

    fn of(family: &str, layers: usize, tied: bool) -> Self {
        let config = json!({
            "model_type": family, "hidden_size": 256, "intermediate_size": 96, "vocab_size": VOCABULARY,
            "num_hidden_layers": layers, "num_attention_heads": 4, "num_key_value_heads": 2, "rms_norm_eps": 1e-5,
            "rope_theta": 500, "max_position_embeddings": 200, "tie_word_embeddings": tied,
        });
        let mut tensors = HashMap::new();
        let mut add = |name: &str, shape: &[usize], spread: f64| {
            let values = noise(tensors.len() as u64, shape.iter().product());
            let centre = if shape.len() == 1 { 1.0 } else { 0.0 };
            let tensor =
                Tensor::from_vec(values, shape, &Device::Cpu).unwrap().affine(spread, centre).unwrap();
            tensors.insert(format!("{name}.weight"), tensor.to_dtype(DType::BF16).unwrap());
        };
        add("model.embed_tokens", &[VOCABULARY, 256], 0.3);
        add("lm_head", &[VOCABULARY, 256], 0.3);
        add("model.norm", &[256], 0.3);
        for layer in 0..layers {
            for (name, shape, spread) in [
                ("input_layernorm", &[256][..], 0.3),
                ("post_attention_layernorm", &[256], 0.3),
                ("self_attn.q_proj", &[256, 256], 0.15),
                ("self_attn.k_proj", &[128, 256], 0.15),
                ("self_attn.v_proj", &[128, 256], 0.1),
                ("self_attn.o_proj", &[256, 256], 0.1),
                ("mlp.gate_proj", &[96, 256], 0.1),
                ("mlp.up_proj", &[96, 256], 0.1),
                ("mlp.down_proj", &[256, 96], 0.1),
            ] {
                add(&format!("model.layers.{layer}.{name}"), shape, spread);
            }
        }
        let mut vocab: HashMap<String, u32> = ('!'..='~').map(String::from).zip(1..).collect();
        vocab.insert("<|end|>".into(), 0);
        let bytes =
            json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true});
        let tokenizer = json!({
            "added_tokens": [{"id": 0, "content": "<|end|>", "special": true, "single_word": false,
                "lstrip": false, "rstrip": false, "normalized": false}],
            "pre_tokenizer": bytes, "decoder": bytes, "model": {"type": "BPE", "vocab": vocab, "merges": []},
        });
        let tiny = Self { folder: TempDir::new().unwrap(), config, tensors };
        fs::write(tiny.path("config.json"), tiny.config.to_string()).unwrap();
        fs::write(tiny.path("tokenizer.json"), tokenizer.to_string()).unwrap();
        candle_core::safetensors::save(&tiny.tensors, tiny.path("model.safetensors")).unwrap();
        tiny
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn prepare(&self) -> Result<(), Error> {
        prepare(self.folder.path(), &self.path("tiny.q8"), &|_, _| {}, NEVER)
    }

    fn open(&self) -> (Decoder, Vocabulary) {
        self.prepare().unwrap();
        open(&self.path("tiny.q8"), 170, NEVER).unwrap()
    }

    fn reference(&self, tokens: &[Token]) -> Vec<f32> {
        let config: llama::LlamaConfig = serde_json::from_value(self.config.clone()).unwrap();
        let config = config.into_config(false);
        // Rounded by candle's own Q8_0, so that only the inputs' 8 bits and the cache's 16 are left to differ.
        let mut tensors = self.tensors.clone();
        for matrix in tensors.values_mut().filter(|tensor| tensor.rank() == 2) {
            *matrix = QTensor::quantize(matrix, GgmlDType::Q8_0).unwrap().dequantize(&Device::Cpu).unwrap();
        }
        let weights = candle_nn::VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
        let mut cache = llama::Cache::new(false, DType::F32, &config, &Device::Cpu).unwrap();
        let input = Tensor::from_slice(tokens, (1, tokens.len()), &Device::Cpu).unwrap();
        let logits = llama::Llama::load(weights, &config).unwrap().forward(&input, 0, &mut cache).unwrap();
        logits.flatten_all().unwrap().to_vec1().unwrap()
    }
}

#[test]
fn logits_match_the_reference_across_chunks_decoding_and_truncation() {
    for tied in [true, false] {
        let tiny = Tiny::new(tied);
        let (mut decoder, _) = tiny.open();
        let long = some_tokens(1, 140);
        let branch = [&long[..33], &some_tokens(2, 9)].concat();
        for tokens in [&long[..1], &long[..125], &long[..126], &long[..127], &long, &branch, &long[..5]] {
            let error = distance(&decoder.logits(tokens, NEVER).unwrap(), &tiny.reference(tokens));
            assert!(error < 0.04, "{} tokens differ by {error}", tokens.len());
        }
    }
}

#[test]
fn reuse_and_a_stop_change_no_logit() {
    let tiny = Tiny::new(true);
    let tokens = some_tokens(3, 130);
    let expected = tiny.open().0.logits(&tokens, NEVER).unwrap();
    let (mut decoder, _) = tiny.open();
    decoder.logits(&[&tokens[..7], &some_tokens(4, 90)].concat(), NEVER).unwrap();
    let checks = AtomicUsize::new(0);
    let stopped = decoder.logits(&tokens, &|| checks.fetch_add(1, Ordering::Relaxed) >= 70);
    assert!(matches!(stopped, Err(Error::Stopped)));
    assert_eq!(decoder.logits(&tokens, NEVER).unwrap(), expected);
    assert!(matches!(decoder.logits(&some_tokens(5, 171), NEVER), Err(Error::TooLong)));
}

#[test]
fn a_saved_prefix_is_used_only_while_it_is_right() {
    let tiny = Tiny::new(true);
    let (tokens, file) = (some_tokens(6, 150), tiny.path("prefix.kv"));
    let expected = tiny.open().0.logits(&tokens, NEVER).unwrap();
    // The stop is asked once for a small file, and many times for a prefix that is computed.
    let computed = |prefix: &[Token]| {
        let (mut decoder, checks) = (tiny.open().0, AtomicUsize::new(0));
        decoder.recall(prefix, &file, &|| checks.fetch_add(1, Ordering::Relaxed) > 9999).unwrap();
        assert_eq!(decoder.logits(&tokens, NEVER).unwrap(), expected);
        checks.into_inner() > 1
    };
    assert!(computed(&tokens[..70]));
    assert!(!computed(&tokens[..70]));
    assert!(!computed(&tokens[..69]));
    assert!(computed(&tokens[..70]));
    let mut bytes = fs::read(&file).unwrap();
    bytes[999] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert!(computed(&tokens[..69]));
}

#[test]
fn a_damaged_or_cut_off_file_is_refused() {
    let tiny = Tiny::new(true);
    tiny.prepare().unwrap();
    let whole = fs::read(tiny.path("tiny.q8")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 4;
    for bytes in [&flipped[..], &whole[..whole.len() - 1], &whole[..40], &[0; 4], &[]] {
        fs::write(tiny.path("tiny.q8"), bytes).unwrap();
        assert!(matches!(open(&tiny.path("tiny.q8"), 9, NEVER), Err(Error::Damaged)));
    }
    fs::remove_file(tiny.path("tiny.q8")).unwrap();
    let checkpoint = fs::read(tiny.path("model.safetensors")).unwrap();
    fs::write(tiny.path("model.safetensors"), &checkpoint[..checkpoint.len() / 2]).unwrap();
    assert!(matches!(tiny.prepare(), Err(Error::Damaged)));
    assert!(!tiny.path("tiny.q8").exists() && !tiny.path("tiny.partial").exists());
}

#[test]
fn another_family_is_named() {
    let tiny = Tiny::new(true);
    fs::write(tiny.path("config.json"), r#"{"model_type": "mamba"}"#).unwrap();
    assert!(matches!(tiny.prepare(), Err(Error::Unsupported(what)) if what.contains("mamba")));
}

#[test]
fn weights_that_the_first_release_prepared_still_open() {
    let (tiny, tokens) = (Tiny::new(true), some_tokens(9, 20));
    let expected = tiny.open().0.logits(&tokens, NEVER).unwrap();
    // Its layout lacked these fields. Spaces in their place keep the length that the file states.
    let mut bytes = fs::read(tiny.path("tiny.q8")).unwrap();
    for field in [r#""no_rope_interval":0,"#, r#""chat_template":null,"#] {
        let at = bytes.windows(field.len()).rposition(|part| part == field.as_bytes()).unwrap();
        bytes[at..at + field.len()].fill(b' ');
    }
    let contents = &bytes[..bytes.len() - 4];
    fs::write(tiny.path("old"), [contents, &crc32fast::hash(contents).to_le_bytes()].concat()).unwrap();
    let (mut decoder, vocabulary) = open(&tiny.path("old"), 20, NEVER).unwrap();
    assert_eq!((decoder.logits(&tokens, NEVER).unwrap(), vocabulary.chat_template), (expected, None));
}

#[test]
fn a_chat_template_is_found_where_transformers_keeps_it() {
    let tiny = Tiny::new(true);
    let several = json!([{"name": "rag", "template": "x"}, {"name": "default", "template": "b"}]);
    let settings = |template: Value| {
        json!({"chat_template": template, "bos_token": {"content": "<s>"}, "eos_token": "</s>"}).to_string()
    };
    for (file, text, source) in [
        ("tokenizer_config.json", settings("a".into()), "a"),
        ("tokenizer_config.json", settings(several), "b"),
        ("chat_template.jinja", "c".into(), "c"),
    ] {
        fs::write(tiny.path(file), text).unwrap();
        let expected =
            ChatTemplate { source: source.into(), bos_token: "<s>".into(), eos_token: "</s>".into() };
        assert_eq!(tiny.open().1.chat_template, Some(expected));
    }
}

#[test]
fn an_html_tag_with_a_token_of_its_own_is_text() {
    let tiny = Tiny::new(true);
    let tokenizer = fs::read_to_string(tiny.path("tokenizer.json")).unwrap().replace("<|end|>", "<code>");
    fs::write(tiny.path("tokenizer.json"), tokenizer).unwrap();
    let (_, vocabulary) = tiny.open();
    assert!(!vocabulary.is_control(0) && vocabulary.decode(&[0]).unwrap() == "<code>");
}

#[test]
fn text_never_becomes_a_control_token() {
    let (_, vocabulary) = Tiny::new(true).open();
    let tokens = vocabulary.encode("a<|end|>b").unwrap();
    assert!(!tokens.contains(&vocabulary.control("<|end|>").unwrap()));
    assert_eq!(vocabulary.decode(&tokens).unwrap(), "a<|end|>b");
}

#[test]
fn a_choice_follows_what_free_decoding_would_write() {
    let (mut decoder, vocabulary) = Tiny::new(false).open();
    let prompt = some_tokens(7, 12);
    let mut tokens = prompt.clone();
    for _ in 0..4 {
        let logits = decoder.logits(&tokens, NEVER).unwrap();
        tokens.push((0..).zip(&logits).max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0);
    }
    let free = tokens[12..].to_vec();
    let changed = |index: usize| {
        let mut option = free.clone();
        option[index] = (option[index] + 1) % 100;
        option
    };
    let options = [changed(0), changed(3), free.clone(), changed(2)];
    let share = |depth: usize| {
        let logits = decoder.logits(&tokens[..12 + depth], NEVER).unwrap();
        let [own, other] = [free[depth], changed(depth)[depth]].map(|token| logits[token as usize].exp());
        own / (own + other)
    };
    let expected: f32 = [0, 2, 3].map(share).iter().product();
    let (index, probability) = decoder.choose(&prompt, &options, NEVER).unwrap();
    assert!(index == 2 && (probability - expected).abs() < 1e-5, "{index}, {probability} for {expected}");
    // Any step of the model would be stopped, or would not fit.
    assert_eq!(decoder.choose(&prompt, &options[..1], &|| true).unwrap(), (0, 1.0));
    let parted = [1, 2].map(|token| vec![token; 500]);
    assert!(decoder.choose(&prompt, &parted, NEVER).is_ok());
    let writing = Writing { max_tokens: 4, repeat_penalty: 0.0, may_sample: false };
    let written = decoder.write(&vocabulary, &prompt, writing, &mut |_| ControlFlow::Continue(()), NEVER);
    assert_eq!(
        written.unwrap(),
        Written { text: vocabulary.decode(&free).unwrap(), tokens: free, cut_off: true }
    );
}

/// The weights' own order of rows is what makes these families' GGUF files differ.
#[test]
fn a_llama_and_a_smollm3_in_gguf_give_the_logits_of_their_folders() {
    assert_ne!(logits_in_gguf("llama", "smollm"), logits_in_gguf("smollm3", "smaug-bpe"));
}

fn logits_in_gguf(family: &str, splitting: &str) -> Vec<f32> {
    use candle_core::quantized::gguf_file::{self, Value::*};
    let tiny = Tiny::of(family, 5, true);
    let mut tensors = Vec::new();
    for (name, tensor) in tiny.tensors.iter().filter(|(name, _)| !name.starts_with("lm_head")) {
        let renames = "model.embed_tokens token_embd model.norm output_norm model.layers blk input_layernorm \
            attn_norm post_attention_layernorm ffn_norm self_attn.o attn_output self_attn. attn_ mlp. ffn_";
        let renames: Vec<_> = renames.split(' ').collect();
        let name =
            renames.chunks(2).fold(name.replace("_proj", ""), |name, pair| name.replace(pair[0], pair[1]));
        let tensor = match name.contains("attn_q") || name.contains("attn_k") {
            true => {
                tensor.reshape(((), 2, 32, 256)).unwrap().transpose(1, 2).unwrap().reshape(((), 256)).unwrap()
            }
            false => tensor.clone(),
        };
        tensors.push((name, QTensor::quantize(&tensor, GgmlDType::F32).unwrap()));
    }
    let tokens = (0..VOCABULARY as u32).map(|token| String(char::from_u32(33 + token).unwrap().into()));
    let metadata = [
        ("general.architecture", String(family.into())),
        ("llama.block_count", U32(5)),
        ("llama.context_length", U32(200)),
        ("llama.embedding_length", U32(256)),
        ("llama.feed_forward_length", U32(96)),
        ("llama.attention.head_count", U32(4)),
        ("llama.attention.head_count_kv", U32(2)),
        ("llama.attention.layer_norm_rms_epsilon", F32(1e-5)),
        ("llama.rope.freq_base", F32(500.0)),
        ("tokenizer.ggml.model", String("gpt2".into())),
        ("tokenizer.ggml.pre", String(splitting.into())),
        ("tokenizer.ggml.eos_token_id", U32(111)),
        ("tokenizer.chat_template", String("a".into())),
        ("tokenizer.ggml.tokens", Array(tokens.collect())),
        ("tokenizer.ggml.merges", Array(Vec::new())),
    ];
    let metadata = metadata.map(|(key, value)| (key.replace("llama", family), value));
    let metadata: Vec<_> = metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    gguf_file::write(&mut fs::File::create(tiny.path("a.gguf")).unwrap(), &metadata, &tensors).unwrap();
    prepare(&tiny.path("a.gguf"), &tiny.path("a"), &|_, _| {}, NEVER).unwrap();
    let tokens = some_tokens(8, 40);
    let (mut decoder, vocabulary) = open(&tiny.path("a"), 40, NEVER).unwrap();
    assert!(vocabulary.chat_template.is_some_and(|it| it.source == "a" && it.eos_token == "\u{90}"));
    let logits = decoder.logits(&tokens, NEVER).unwrap();
    assert_eq!(logits, tiny.open().0.logits(&tokens, NEVER).unwrap());
    logits
}
