"""check.py MODEL RESULT PROMPT_LENGTH: compares generate.R's result with NumPy's, in f64."""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Matrix = NDArray[np.float64]

LAYERS, HEADS = 6, 12
TOLERANCE = 1e-3


def forward(weights: dict[str, Matrix], tokens: NDArray[np.int32]) -> Matrix:
    def affine(x: Matrix, name: str) -> Matrix:
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def norm(x: Matrix, name: str) -> Matrix:
        z = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return z * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def head(queries: Matrix, keys: Matrix, values: Matrix) -> Matrix:
        scores = queries @ keys.T / np.sqrt(queries.shape[1])
        scores[np.triu_indices(len(scores), 1)] = -np.inf
        shares = np.exp(scores - scores.max(1, keepdims=True))
        return shares / shares.sum(1, keepdims=True) @ values

    x = weights["wte.weight"][tokens] + weights["wpe.weight"][: len(tokens)]
    for block in (f"h.{layer}" for layer in range(LAYERS)):
        pieces = np.hsplit(affine(norm(x, f"{block}.ln_1"), f"{block}.attn.c_attn"), 3 * HEADS)
        mixed = np.hstack([head(*pieces[i::HEADS]) for i in range(HEADS)])
        x = x + affine(mixed, f"{block}.attn.c_proj")
        h = affine(norm(x, f"{block}.ln_2"), f"{block}.mlp.c_fc")
        h = 0.5 * h * (1 + np.tanh(np.sqrt(2 / np.pi) * (h + 0.044715 * h**3)))
        x = x + affine(h, f"{block}.mlp.c_proj")
    return norm(x, "ln_f") @ weights["wte.weight"].T


def spell(model: Path, tokens: NDArray[np.int32]) -> str:
    """Readable for ASCII only: the vocabulary has stand-ins for the space and for other bytes."""
    vocabulary = json.loads((model / "vocab.json").read_text(encoding="utf-8"))
    pieces = {token: piece for piece, token in vocabulary.items()}
    return "".join(pieces[token] for token in tokens).replace("Ġ", " ").replace("Ċ", "\n")


def main(model: Path, result_file: Path, prompt_length: int) -> None:
    weights = {
        name.removeprefix("transformer."): tensor.astype(np.float64)
        for name, tensor in load_file(model / "model.safetensors").items()
    }
    result = load_file(result_file)
    tokens = result["tokens"]
    expected = forward(weights, tokens)
    error = np.abs(result["logits"] - expected).max()
    print(repr(spell(model, tokens)))
    print(f"largest error in {expected.size} logits: {error:.1e}")
    if not error <= TOLERANCE:
        sys.exit(f"that is more than {TOLERANCE}")
    if not np.array_equal(expected.argmax(1)[prompt_length - 1 : -1], tokens[prompt_length:]):
        sys.exit("NumPy continues with other tokens")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
