//! SmolLM3, Qwen3 and Qwen3-VL against what `transformers` computed. `reference/make.py` made the files.

use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use candle_core::{Device, Tensor};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;

use super::{NEVER, distance, noise, some_tokens};
use crate::*;

/// What rounding weights and inputs to 8 bits leaves. A wrong position or a missing step leaves far more.
const ROUNDING: f32 = 0.07;

static EXPECTED: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_slice(&fs::read(reference("expected.json")).unwrap()).unwrap());

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("reference").join(name)
}

fn typed<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn picture(width: usize, height: usize) -> Picture {
    let rgb =
        noise(width as u64, width * height * 3).iter().map(|value| (value.abs() * 255.0) as u8).collect();
    Picture { width, height, rgb }
}

/// The checkpoint that the script had, from the same seeds.
fn folder(family: &str) -> TempDir {
    let (folder, expected) = (TempDir::new().unwrap(), &EXPECTED[family]);
    let tensor = |(name, shape, centre, spread): (String, Vec<usize>, f32, f32)| {
        let values = noise(crc32fast::hash(name.as_bytes()).into(), shape.iter().product());
        let values = values.iter().map(|value| value * spread + centre).collect();
        (name, Tensor::from_vec(values, shape, &Device::Cpu).unwrap())
    };
    let tensors: HashMap<_, _> = typed::<Vec<_>>(&expected["tensors"]).into_iter().map(tensor).collect();
    candle_core::safetensors::save(&tensors, folder.path().join("model.safetensors")).unwrap();
    fs::write(folder.path().join("config.json"), expected["config"].to_string()).unwrap();
    fs::write(folder.path().join("tokenizer.json"), EXPECTED["tokenizer"].to_string()).unwrap();
    folder
}

fn opened(source: &Path) -> (Decoder, Vocabulary) {
    let file = TempDir::new().unwrap();
    prepare(source, &file.path().join("text"), &|_, _| {}, NEVER).unwrap();
    open(&file.path().join("text"), 1_200, NEVER).unwrap()
}

fn tower(source: &Path) -> Tower {
    let file = TempDir::new().unwrap();
    prepare_tower(source, &file.path().join("tower"), &|_, _| {}, NEVER).unwrap();
    Tower::open(&file.path().join("tower"), NEVER).unwrap()
}

/// One decoder goes through every case: prompts of several chunks, single steps, going back, and a
/// picture that takes another's place.
fn agree(name: &str, mut decoder: Decoder, tower: Option<Tower>) {
    for case in EXPECTED[name]["cases"].as_array().unwrap() {
        if let Some([width, height, least, most]) = typed::<Option<[usize; 4]>>(&case["picture"]) {
            let sight = tower.as_ref().unwrap().see(&picture(width, height), least..=most, NEVER);
            decoder.show(sight.unwrap()).unwrap();
        }
        let tokens: Vec<_> = typed::<Vec<i32>>(&case["tokens"]).into_iter().map(i32::cast_unsigned).collect();
        for (end, logits) in typed::<Vec<(usize, Vec<f32>)>>(&case["logits"]) {
            let error = distance(&decoder.logits(&tokens[..end], NEVER).unwrap(), &logits);
            println!("{name}, picture {}, {end} tokens: {error}", case["picture"]);
            assert!(error < ROUNDING);
        }
    }
}

#[test]
fn smollm3_agrees_with_transformers_also_in_the_layers_for_a_gpu() {
    let (folder, expected) = (folder("smollm3"), &EXPECTED["smollm3"]);
    agree("smollm3", opened(folder.path()).0, None);
    let (mut decoder, _) = opened(folder.path());
    assert_eq!(expected["parameters"], decoder.parameters());
    assert!(decoder.use_device(|| Some(Device::Cpu), NEVER).unwrap());
    agree("smollm3", decoder, None);

    let mut config = expected["config"].clone();
    config["no_rope_layers"][0] = 0.into();
    fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    assert!(
        matches!(inspect(folder.path()), Err(Error::Unsupported(what)) if what.contains("no_rope_layers"))
    );
}

#[test]
fn qwen3_agrees_with_transformers() {
    agree("qwen3", opened(folder("qwen3").path()).0, None);
}

#[test]
fn qwen3_vl_agrees_with_transformers_on_text_and_pictures() {
    let folder = folder("qwen3_vl");
    agree("qwen3_vl", opened(folder.path()).0, Some(tower(folder.path())));
}

#[test]
fn so_do_the_gguf_files_that_llama_cpp_made_of_it() {
    agree("gguf", opened(&reference("tiny-Q4_K_M.gguf")).0, Some(tower(&reference("mmproj-tiny.gguf"))));
}

/// candle's own processor device stands in for a GPU, so this proves the operations, and no driver.
#[test]
fn so_do_the_layers_that_are_written_for_a_gpu() {
    let on_device = || {
        let (mut decoder, _) = opened(&reference("tiny-Q4_K_M.gguf"));
        assert!(decoder.use_device(|| Some(Device::Cpu), NEVER).unwrap());
        decoder
    };
    agree("gguf", on_device(), Some(tower(&reference("mmproj-tiny.gguf"))));
    let (mut plain, tokens) = (opened(&reference("tiny-Q4_K_M.gguf")).0, some_tokens(1, 1_100));
    assert!(!plain.use_device(|| panic!("there is no device"), NEVER).unwrap());
    // Had it fallen back to the processor, there would be no difference at all.
    let error =
        distance(&on_device().logits(&tokens, NEVER).unwrap(), &plain.logits(&tokens, NEVER).unwrap());
    assert!(0.0 < error && error < ROUNDING, "{error}");
}

#[test]
fn a_picture_is_resized_as_transformers_does() {
    for case in EXPECTED["resized"].as_array().unwrap() {
        let ([width, height, least, most], [rows, columns]): ([usize; 4], [usize; 2]) =
            (typed(&case["picture"]), typed(&case["patches"]));
        let fitted = picture(width, height).fitted(8, least..=most);
        assert_eq!([fitted.height, fitted.width], [4 * rows, 4 * columns]);
        let places = crate::vision::places(rows / 2, columns / 2, 2);
        let levels = case["levels"].as_str().unwrap();
        for (index, value) in places.into_iter().flat_map(|place| fitted.patch(place, 4)).enumerate() {
            let level = u8::from_str_radix(&levels[2 * index..][..2], 16).unwrap();
            assert!(((value + 1.0) * 127.5 - f32::from(level)).abs() < 1.01);
        }
    }
}

#[test]
fn a_picture_of_any_shape_stays_within_its_tokens() {
    let tower = tower(&reference("mmproj-tiny.gguf"));
    for (width, height) in [(1, 1), (1440, 3), (2, 1440), (300, 200)] {
        let tokens = tower.see(&picture(width, height), 4..=30, NEVER).unwrap().tokens();
        assert!((4..=30).contains(&tokens), "{width} × {height} takes {tokens}");
    }
}

#[test]
fn drafts_change_no_token_and_save_work() {
    let (mut decoder, vocabulary) = opened(&reference("tiny-Q4_K_M.gguf"));
    let grammar = crate::grammar::tests::sample();
    let [plain, drafted] = [false, true].map(|drafts| {
        decoder.drafts = drafts;
        // The stop is asked for each job, so this counts passes over the weights.
        let jobs = AtomicUsize::new(0);
        let count = &|| jobs.fetch_add(1, Ordering::Relaxed) == usize::MAX;
        let mut written = Vec::new();
        for seed in 0..12 {
            let prompt = some_tokens(seed, 20).repeat(2);
            let writing = Writing {
                max_tokens: 60,
                repeat_penalty: (seed % 2) as f32 * 0.1,
                may_sample: seed % 3 == 0,
            };
            written.push(
                decoder
                    .write(&vocabulary, &prompt, writing, &mut |_| ControlFlow::Continue(()), count)
                    .unwrap(),
            );
            written.push(
                decoder
                    .write_call(&vocabulary, &prompt, &grammar, Writing { max_tokens: 90, ..writing }, count)
                    .unwrap(),
            );
        }
        (written, jobs.into_inner())
    });
    assert_eq!(plain.0, drafted.0);
    assert!(drafted.1 < plain.1, "{} jobs with drafts, and {} without", drafted.1, plain.1);
    // These weights are noise, and the grammar alone makes what they write a call.
    let calls: Vec<_> = plain.0.iter().skip(1).step_by(2).filter(|call| !call.cut_off).collect();
    assert!(!calls.is_empty());
    assert!(calls.iter().all(|call| serde_json::from_str::<Value>(&call.text).is_ok()));
}

#[test]
fn a_gguf_vocabulary_keeps_tags_out_of_text_and_spells_every_byte() {
    let (_, vocabulary) = inspect(&reference("tiny-Q4_K_M.gguf")).unwrap();
    let text = "olá\u{ad}\t🙂 <|im_end|>\n</tool_response><tool_call><|image_pad|>\u{7f}";
    let bytes =
        vocabulary.encode(text).unwrap().into_iter().flat_map(|token| vocabulary.bytes(token).unwrap());
    assert_eq!(bytes.collect::<Vec<_>>(), text.as_bytes());
    assert!(vocabulary.control("<tool_call>").is_some());
}

#[test]
fn a_gguf_file_is_judged_by_its_start_and_refused_if_cut_off() {
    let (whole, folder) = (fs::read(reference("tiny-Q4_K_M.gguf")).unwrap(), TempDir::new().unwrap());
    let (file, prepared) = (folder.path().join("a.gguf"), folder.path().join("a"));
    for end in (0..12_000).step_by(397).chain([whole.len() / 2, whole.len() - 40]) {
        fs::write(&file, &whole[..end]).unwrap();
        assert!(matches!(prepare(&file, &prepared, &|_, _| {}, NEVER), Err(Error::Damaged)), "{end}");
    }
    fs::write(&file, &whole[..30_000]).unwrap();
    assert_eq!(inspect(&file).unwrap().0, Family::Qwen3Vl);
    let named = inspect(&reference("mmproj-tiny.gguf"));
    assert!(matches!(named, Err(Error::Unsupported(what)) if what.contains("clip")));
}
