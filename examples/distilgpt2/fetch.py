"""Fetches DistilGPT2 (Hugging Face, Apache 2.0) into the hub's cache, and prints its folder."""

from pathlib import Path

from huggingface_hub import hf_hub_download

if __name__ == "__main__":
    names = ("model.safetensors", "vocab.json")
    paths = [hf_hub_download("distilbert/distilgpt2", name) for name in names]
    print(Path(paths[0]).parent)
