"""llama.cpp's side of the benchmarks. Each command reads one JSON value, and prints one.

convert FOLDER FILE    writes a Llama checkpoint as a Q8_0 or, by FILE's name, a Q4_K_M GGUF file
speed FILE             times prompts and single steps
task FILE              times chat requests with tools, and writing their replies
"""

import ctypes
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np


def write_q8(folder: Path, file: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["attn_q"])
    writer.add_head_count_kv(heads["attn_k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    controls = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if token in controls else 1 for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    data = np.memmap(folder / "model.safetensors", mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    for name, tensor in json.loads(data[8:start].tobytes()).items():
        if name == "__metadata__":
            continue
        first, end = tensor["data_offsets"]
        bf16 = np.array(data[start + first : start + end]).view("<u2")
        values = (bf16.astype("<u4") << 16).view("<f4").reshape(tensor["shape"])
        name = names.get_name(name, try_suffixes=[".weight"])
        if count := heads.get(name.split(".")[-2]):
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert(folder: Path, file: Path) -> None:
    partial, q8 = file.with_suffix(".partial"), file.with_name("Q8_0.gguf")
    if not q8.exists():
        write_q8(folder, partial)
        partial.rename(q8)
    if not file.exists():
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype, options.allow_requantize = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M, True
        if llama_cpp.llama_model_quantize(bytes(q8), bytes(partial), ctypes.byref(options)):
            sys.exit("llama.cpp could not quantize the model")
        partial.rename(file)


def load(file: str) -> Any:
    threads = len(os.sched_getaffinity(0))
    options = {"n_threads": threads, "n_threads_batch": threads, "flash_attn": True, "verbose": False}
    model = llama_cpp.Llama(file, n_ctx=8192, **options)
    model.eval([1])
    return model


def read(model: Any, tokens: list[int]) -> float:
    """The seconds that it takes to read what its cache lacks of the tokens."""
    model.n_tokens = min(
        model.longest_token_prefix(model.input_ids[: model.n_tokens], tokens), len(tokens) - 1
    )
    started = time.perf_counter()
    model.eval(tokens[model.n_tokens :])
    return time.perf_counter() - started


def speed(model: Any, order: Any) -> Any:
    tokens = model.tokenize(order["text"].encode(), add_bos=False)
    seconds, choices = [], []
    for start, end in order["spans"]:
        seconds.append(read(model, tokens[start:end]))
        logits = llama_cpp.llama_get_logits_ith(model.ctx, -1)
        choices.append(int(np.ctypeslib.as_array(logits, [model.n_vocab()]).argmax()))
    return {"tokens": tokens, "seconds": seconds, "choices": choices}


def turn(role: str, text: str) -> str:
    return f"<|im_start|>{role}\n{text}<|im_end|>\n"


def written(message: Any) -> str:
    calls = [call["function"] for call in message.get("tool_calls", [])]
    tagged = (
        f'<tool_call>{{"name": "{it["name"]}", "arguments": {it["arguments"]}}}</tool_call>' for it in calls
    )
    return str(message["content"]) + "".join(tagged)


def task(model: Any, order: Any) -> float:
    """A server's work, less its grammar and HTTP, with the instructions and tools already in its cache."""
    requests, seconds = order["requests"], 0.0
    system = turn("system", requests[0]["messages"][0]["content"] + json.dumps(requests[0]["tools"]))
    read(model, model.tokenize(system.encode(), add_bos=False, special=True))
    replies = [written(request["messages"][-2]) for request in requests[1:]] + [order["answer"]]
    for request, reply in zip(requests, replies, strict=True):
        turns = (turn(it["role"].replace("tool", "user"), written(it)) for it in request["messages"][1:])
        prompt = system + "".join(turns) + "<|im_start|>assistant\n"
        tokens = model.tokenize(prompt.encode(), add_bos=False, special=True)
        seconds += read(model, tokens)
        for token in model.tokenize(reply.encode(), add_bos=False):
            tokens.append(token)
            seconds += read(model, tokens)
    return seconds


def main() -> Any:
    order = json.load(sys.stdin)
    match sys.argv[1:]:
        case ["convert", folder, file]:
            return convert(Path(folder), Path(file))
        case ["speed", file]:
            return speed(load(file), order)
        case ["task", file]:
            return task(load(file), order)


print(json.dumps(main()))
