"""Makes the tiny models in this folder, and what `transformers` computes with them.

    make.py LLAMA_CPP_SOURCE CHAT_TEMPLATE

It needs torch, torchvision, transformers 5 and Pillow, and `llama-quantize` on PATH. The GGUF files come
from llama.cpp's own converter. CHAT_TEMPLATE is Qwen3-VL-Instruct's, as a Jinja file.
`smollm3.jinja` is the template of HuggingFaceTB/SmolLM3-3B, by Hugging Face, under Apache-2.0.
"""

import json
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

LLAMA_CPP, TEMPLATE = map(Path, sys.argv[1:])
sys.path[:0] = [str(LLAMA_CPP), str(LLAMA_CPP / "gguf-py")]

import gguf
import numpy as np
import tokenizers
import torch
import transformers
from conversion import qwen3vl
from PIL import Image

HERE = Path(__file__).parent
Json = dict[str, Any]

CONTROLS = [
    "<|endoftext|>",
    "<|im_start|>",
    "<|im_end|>",
    "<|vision_start|>",
    "<|vision_end|>",
    "<|image_pad|>",
]
TAGS = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>", "<think>", "</think>"]
SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
VOCABULARY = 340
TEXT: Json = {
    "hidden_size": 256,
    "intermediate_size": 256,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 32,
    "vocab_size": VOCABULARY,
    "rms_norm_eps": 1e-6,
    "rope_theta": 50.0,
    "max_position_embeddings": 32768,
}
# Written as the published files are, which version 4 of transformers saved.
QWEN3: Json = {"model_type": "qwen3", "tie_word_embeddings": False, "rope_scaling": None, **TEXT}
SMOLLM3: Json = {
    "model_type": "smollm3",
    "tie_word_embeddings": True,
    "rope_scaling": None,
    "no_rope_layers": [1, 0, 1],
    **dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"]),
    **TEXT,
}
QWEN3_VL: Json = {
    "model_type": "qwen3_vl",
    "tie_word_embeddings": True,
    "text_config": {
        **TEXT,
        "rope_scaling": {"rope_type": "default", "mrope_interleaved": True, "mrope_section": [8, 4, 4]},
    },
    "vision_config": {
        "depth": 3,
        "hidden_size": 48,
        "intermediate_size": 80,
        "num_heads": 2,
        "patch_size": 4,
        "temporal_patch_size": 2,
        "spatial_merge_size": 2,
        "num_position_embeddings": 36,
        "out_hidden_size": 256,
        "deepstack_visual_indexes": [0, 2],
    },
}


def noise(seed: int, count: int) -> Any:
    """The same values as `noise` in the Rust tests."""
    state, values = seed * 0x9E3779B97F4A7C15, []
    for _ in range(count):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append((state >> 40) / 2**23 - 1)
    return np.array(values, dtype=np.float32)


def seed_weights(model: Any) -> list[Any]:
    """Returns each tensor's name, shape, centre and spread."""
    manifest = []
    for name, tensor in model.named_parameters():
        centre = float(tensor.dim() == 1 and name.endswith("weight"))
        spread = 0.3 if tensor.dim() == 1 else 1.0 if "embed." in name[-13:] else 2 / tensor[0].numel() ** 0.5
        values = noise(zlib.crc32(name.encode()), tensor.numel()) * np.float32(spread) + np.float32(centre)
        tensor.copy_(torch.from_numpy(values).reshape(tensor.shape))
        manifest.append([name, list(tensor.shape), centre, spread])
    return manifest


def make_tokenizer() -> Any:
    split = tokenizers.pre_tokenizers
    core = tokenizers.Tokenizer(tokenizers.models.BPE())
    core.normalizer, core.decoder = tokenizers.normalizers.NFC(), tokenizers.decoders.ByteLevel()
    steps = [split.Split(tokenizers.Regex(SPLIT), "isolated"), split.ByteLevel(False, use_regex=False)]
    core.pre_tokenizer = split.Sequence(steps)
    size = VOCABULARY - len(CONTROLS + TAGS)
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=size, initial_alphabet=split.ByteLevel.alphabet())
    core.train_from_iterator([(HERE / "conversation.json").read_text(), '"}}\n":\n\n' * 50], trainer)
    core.add_special_tokens(CONTROLS)
    core.add_tokens(TAGS)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<|im_end|>")


def processor(least: int, most: int) -> Any:
    return transformers.Qwen2VLImageProcessor(
        size={"shortest_edge": least * 64, "longest_edge": most * 64},
        patch_size=4,
        image_mean=[0.5] * 3,
        image_std=[0.5] * 3,
    )


def patches(width: int, height: int, least: int, most: int) -> Any:
    rgb = (np.abs(noise(width, width * height * 3)) * 255).astype(np.uint8).reshape(height, width, 3)
    return processor(least, most)(Image.fromarray(rgb), return_tensors="pt")


def resized(*case: int) -> Json:
    made = patches(*case)
    first_frame = made["pixel_values"].reshape(-1, 3, 2, 16)[:, :, 0].flatten()
    levels = bytes(((first_frame + 1) * 127.5).round().int().tolist())
    return {"picture": case, "patches": made["image_grid_thw"][0, 1:].tolist(), "levels": levels.hex()}


def logits(model: Any, tokens: list[int], ends: list[int], picture: list[int] | None) -> Json:
    """`-1` stands for a token of the picture."""
    ids = torch.tensor([tokens])
    extra = {**patches(*picture), "mm_token_type_ids": (ids < 0).int()} if picture else {}
    found = model(input_ids=ids.masked_fill(ids < 0, getattr(model.config, "image_token_id", 0)), **extra)
    rows = [[end, [round(value, 3) for value in found.logits[0, end - 1].tolist()]] for end in ends]
    return {"tokens": tokens, "picture": picture, "logits": rows}


def cases(model: Any, sees: bool) -> list[Json]:
    text = [int(abs(value) * 300) for value in noise(1, 210)]
    made = [logits(model, text, [1, 200, 201, 202, 210, 33], None)]
    if sees:
        made.append(
            logits(model, text[:20] + [-1] * 99 + text[20:60], [120, 121, 122, 159, 130], [90, 70, 4, 200])
        )
        made.append(logits(model, text[:20] + [-1] * 12 + text[20:30], [33, 42], [37, 53, 4, 14]))
    return made


def convert(model: Any, tokenizer: Any, folder: Path) -> None:
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    processor(4, 200).save_pretrained(folder)
    # The converter knows tokenizers by a hash of their output, and this one is made here.
    qwen3vl.Qwen3VLTextModel.get_vocab_base_pre = lambda *_: "qwen2"
    qwen3vl.Qwen3VLTextModel.set_vocab = qwen3vl.Qwen3VLTextModel._set_vocab_gpt2
    kinds, whole = gguf.LlamaFileType, folder / "whole.gguf"
    qwen3vl.Qwen3VLTextModel(folder, kinds.ALL_F32, whole, model_name="tiny").write()
    qwen3vl.Qwen3VLVisionModel(
        folder, kinds.MOSTLY_Q8_0, HERE / "mmproj-tiny.gguf", model_name="tiny"
    ).write()
    subprocess.run(["llama-quantize", whole, HERE / "tiny-Q4_K_M.gguf", "Q4_K_M"], check=True)


def take_quantized_weights(model: Any) -> None:
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(HERE / "tiny-Q4_K_M.gguf").tensors}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.QWEN3VL, TEXT["num_hidden_layers"])
    for name, tensor in model.model.language_model.named_parameters():
        stored = tensors[names.get_name(f"model.{name}", try_suffixes=[".weight"])]
        tensor.copy_(torch.tensor(gguf.dequantize(stored.data, stored.tensor_type)))


def chats(tokenizer: Any) -> list[list[int]]:
    talk = json.loads((HERE / "conversation.json").read_text())
    options = {"chat_template": TEMPLATE.read_text(), "add_generation_prompt": True, "return_dict": False}
    return [
        tokenizer.apply_chat_template(talk["messages"], tools=talk["tools"], **options),
        tokenizer.apply_chat_template(talk["messages"][:4], **options),
    ]


def smollm3(tokenizer: Any) -> Json:
    config = transformers.SmolLM3Config.from_dict(json.loads(json.dumps(SMOLLM3)))
    model = transformers.SmolLM3ForCausalLM(config).eval()
    messages = json.loads((HERE / "conversation.json").read_text())["messages"][:4]
    messages[0]["content"] += "/system_override"
    options = {"add_generation_prompt": True, "enable_thinking": False, "return_dict": False}
    template = (HERE / "smollm3.jinja").read_text()
    return {
        "config": SMOLLM3,
        "tensors": seed_weights(model),
        "cases": cases(model, False),
        "parameters": sum(tensor.numel() for tensor in model.parameters() if tensor.dim() == 2),
        "chat": tokenizer.apply_chat_template(messages, chat_template=template, **options),
    }


def main() -> None:
    torch.set_grad_enabled(False)
    tokenizer = make_tokenizer()
    made: Json = {
        "transformers": transformers.__version__,
        "tokenizer": json.loads(tokenizer.backend_tokenizer.to_str()),
        "resized": [resized(37, 53, 4, 8), resized(5, 9, 4, 8), resized(20, 13, 1, 8)],
        "chats": chats(tokenizer),
    }
    sight = {"image_token_id": tokenizer.convert_tokens_to_ids("<|image_pad|>")}
    for config, kind in [
        (QWEN3, transformers.Qwen3ForCausalLM),
        (QWEN3_VL | sight, transformers.Qwen3VLForConditionalGeneration),
    ]:
        model = kind(kind.config_class.from_dict(json.loads(json.dumps(config)))).eval()
        tensors, sees = seed_weights(model), "vision_config" in config
        made[config["model_type"]] = {"config": config, "tensors": tensors, "cases": cases(model, sees)}
    # With this, the model in the GGUF file soon starts a call, as the tests of replies need.
    model.lm_head.weight[tokenizer.convert_tokens_to_ids("<tool_call>")] *= 5
    with tempfile.TemporaryDirectory() as folder:
        convert(model, tokenizer, Path(folder))
    take_quantized_weights(model)
    made["gguf"] = {"cases": cases(model, True)}
    made["smollm3"] = smollm3(tokenizer)
    (HERE / "expected.json").write_text(json.dumps(made, separators=(",", ":")) + "\n")


main()
