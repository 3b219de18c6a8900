"""llama.cpp's side of the benchmarks. Each command reads one JSON value, and prints one.

convert FILE           downloads a SmolLM3, and writes it as a Q8_0 or, by FILE's name, a Q4_K_M GGUF file
speed FILE             times prompts and single steps
task SERVER FILE       times llama-server on chat requests with tools, and on writing their replies
"""

import ctypes
import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import llama_cpp
import numpy as np


def tensors(folder: Path) -> Iterator[tuple[str, Any]]:
    for shard in sorted(folder.glob("*.safetensors")):
        data = np.memmap(shard, mode="r")
        start = 8 + int(data[:8].view("<u8")[0])
        for name, tensor in json.loads(data[8:start].tobytes()).items():
            if name != "__metadata__":
                first, end = tensor["data_offsets"]
                bf16 = np.array(data[start + first : start + end]).view("<u2")
                yield name, (bf16.astype("<u4") << 16).view("<f4").reshape(tensor["shape"])


def write_q8(folder: Path, file: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(file, "smollm3")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["attn_q"])
    writer.add_head_count_kv(heads["attn_k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    controls = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | controls
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if token in controls else 1 for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    for name, values in tensors(folder):
        name = names.get_name(name, try_suffixes=[".weight"])
        if count := heads.get(name.split(".")[-2]):
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert(file: Path, checkpoint: Any) -> None:
    partial, q8 = file.with_suffix(".partial"), file.with_suffix("").with_suffix(".Q8_0.gguf")
    if not q8.exists():
        folder = huggingface_hub.snapshot_download(**checkpoint, allow_patterns=["*.json", "*.safetensors"])
        write_q8(Path(folder), partial)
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
    seconds, leads = [], []
    for (start, end), choice in zip(order["spans"], order["choices"], strict=True):
        seconds.append(read(model, tokens[start:end]))
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(model.ctx, -1), [model.n_vocab()])
        leads.append(float(logits.max() - logits[choice]))
    return {"tokens": tokens, "seconds": seconds, "leads": leads}


def post(port: int, route: str, body: Any) -> Any:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", route, json.dumps(body))
    response = connection.getresponse()
    if response.status != 200:
        raise ConnectionError(response.read())
    return json.load(response)


def count_tokens(port: int, text: str) -> int:
    return len(post(port, "/tokenize", {"content": text})["tokens"])


def await_model(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        try:
            count_tokens(port, "")
            return
        except ConnectionError:
            time.sleep(0.1)
    sys.exit("llama-server ended before it had loaded the model")


def written(message: Any) -> str:
    calls = [call["function"] for call in message["tool_calls"]]
    objects = (f'{{"name": "{it["name"]}", "arguments": {it["arguments"]}}}' for it in calls)
    return "".join(f"<tool_call>\n{it}\n</tool_call>" for it in objects)


def replay(port: int, order: Any) -> float:
    """The time for replies as long as the recorded ones, with the instructions and tools already cached.

    Chat completions can't be held to a length, so the server lays each request out and then completes it.
    """

    def complete(prompt: str, tokens: int) -> Any:
        options = {"temperature": 0, "ignore_eos": True, "n_predict": tokens}
        return post(port, "/completion", options | {"prompt": prompt})

    requests, seconds = order["requests"], 0.0
    prompts = [post(port, "/apply-template", request)["prompt"] for request in requests]
    replies = [written(request["messages"][-2]) for request in requests[1:]] + [order["answer"]]
    complete(prompts[0].partition("<|im_start|>user")[0], 1)
    for prompt, reply in zip(prompts, replies, strict=True):
        tokens, started = count_tokens(port, reply), time.perf_counter()
        assert complete(prompt, tokens)["tokens_predicted"] == tokens
        seconds += time.perf_counter() - started
        # Had it written the recorded reply, that one would be in its cache.
        complete(prompt + reply, 1)
    return seconds


def task(program: str, file: str, order: Any) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    template, threads = Path(__file__).with_name("tools.jinja"), len(os.sched_getaffinity(0))
    command = [program, "--model", file, "--jinja", "--chat-template-file", str(template)]
    command += f"--host 127.0.0.1 --port {port} --threads {threads}".split()
    command += ["--ctx-size", "8192", "--parallel", "1", "--flash-attn", "on"]
    with subprocess.Popen(command, stdout=sys.stderr) as server:
        try:
            await_model(server, port)
            return replay(port, order)
        finally:
            server.kill()


def main() -> Any:
    order = json.load(sys.stdin)
    match sys.argv[1:]:
        case ["convert", file]:
            return convert(Path(file), order)
        case ["speed", file]:
            return speed(load(file), order)
        case ["task", program, file]:
            return task(program, file, order)


print(json.dumps(main()))
