"""Write tensors with safetensors, have a C program transpose them, and read its file back."""

import subprocess
import sys
import tempfile
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

METADATA = {"format": "np", "config": '{"é": "\\n"}\n'}
NARROW = ("f16", "bf16", "e4m3", "e5m2")


def tensors() -> dict[str, np.ndarray]:
    """Random bits at every dtype, every narrow float, odd shapes and odd names."""
    random = np.random.default_rng(1)
    found: dict[str, np.ndarray] = {
        code: np.frombuffer(random.bytes(24 * np.dtype(code).itemsize), code).reshape(2, 3, 4)
        for code in ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"]
    }
    patterns = np.arange(2**16, dtype=np.uint16).reshape(64, -1)
    found["f16"] = patterns.view(np.float16)
    found["bf16"] = patterns.view(ml_dtypes.bfloat16)
    octets = np.arange(2**8, dtype=np.uint8).reshape(8, -1)
    found["e4m3"] = octets.view(ml_dtypes.float8_e4m3fn)
    found["e5m2"] = octets.view(ml_dtypes.float8_e5m2)
    found[""] = np.array([1.5])
    found["bool"] = random.random((3, 5)) < 0.5
    found["empty"] = np.zeros((0, 3), np.float32)
    found['é "\\\n\U0001f600'] = np.array(2.5)
    return found


def main(program: str) -> None:
    sent = tensors()
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "from python"), Path(folder, "from swage")
        save_file(sent, first, metadata=METADATA)
        subprocess.run([program, first, second], check=True)
        received = load_file(second)
        with safe_open(second, "numpy") as file:
            np.testing.assert_equal(file.metadata(), METADATA)
    np.testing.assert_equal(sorted(received), sorted(sent))
    for name, tensor in sent.items():
        expected = tensor.astype(np.float32) if name in NARROW else tensor
        np.testing.assert_array_equal(received[name], expected.T, err_msg=name, strict=True)


if __name__ == "__main__":
    main(sys.argv[1])
