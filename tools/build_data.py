"""Build data/ from the four original MNIST files: `python tools/build_data.py MNIST_FOLDER`."""

import argparse
import gzip
import hashlib
from pathlib import Path

import numpy as np

import nnhelpers as nn
from nnhelpers.readers.digits import resample

SHA256 = {
    "train-images-idx3": "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
    "train-labels-idx1": "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
    "t10k-images-idx3": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels-idx1": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}


def read(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the images and labels of "train" or "t10k", if the files are the originals."""
    arrays = []
    for name, header in (f"{part}-images-idx3", 16), (f"{part}-labels-idx1", 8):
        path = folder / f"{name}-ubyte.gz"
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != SHA256[name]:
            raise SystemExit(f"{path} is not the original MNIST file: its checksum differs.")
        arrays.append(np.frombuffer(gzip.decompress(content), np.uint8, offset=header))
    return arrays[0].reshape(-1, 28, 28), arrays[1]


def build(mnist: Path, out: Path) -> None:
    """Write train.npz, test.npz and pretrained.npz."""
    (images, labels), (test_images, test_labels) = read(mnist, "train"), read(mnist, "t10k")
    classic = np.concatenate([np.flatnonzero(labels == digit)[:500] for digit in range(10)])
    images, labels = images[classic], labels[classic]
    theta1, theta2 = nn.train(resample(images, white=255), labels, seed=2, max_iter=300).thetas
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / "train.npz", images=images, labels=labels)
    np.savez_compressed(out / "test.npz", images=test_images, labels=test_labels)
    np.savez(out / "pretrained.npz", theta1=theta1, theta2=theta2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "data")
    arguments = parser.parse_args()
    build(arguments.mnist, arguments.out)
