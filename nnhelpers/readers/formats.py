"""Take arrays out of .mat, .npz and IDX files, whose sizes are checked before they are read."""

import gzip
import math
import re
import struct
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import scipy.io

MOST_NUMBERS = 200_000_000  # in one file: 255,000 pictures of 28 x 28
MAT_NUMBERS = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}  # the codes of int8 to double, int64 and uint64
MAT = "not in the format that Octave and MATLAB write with save('-v7', 'new.mat')"
NPZ = "not a .npz archive of numbers (the name of an Octave or MATLAB file must end in .mat)"
IDX = "not an IDX file like MNIST's (name a .mat file .mat, and read a table with pandas)"


def existing(path: str | Path) -> Path:
    """Return the path of a file that has something in it."""
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path.absolute()}. Check its name and folder.")
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the path of a file inside it.")
    if path.stat().st_size == 0:
        raise ValueError(f"{path} is empty. Copy or download it again.")
    return path


@contextmanager
def decoding(path: str | Path, otherwise: str = "not what its name says") -> Iterator[None]:
    """Turn the many errors that a library raises on a wrong or damaged file into one."""
    try:
        yield
    except (MemoryError, PermissionError):
        raise
    except Exception as error:
        raise ValueError(f"{path} is cut short, damaged, or {otherwise}: {error}") from None


def check_size(path: Path, shapes: list[tuple[int, ...]]) -> None:
    """Refuse a file for the shapes that it claims, before any memory is set aside for them."""
    numbers = sum(abs(math.prod(map(int, shape))) for shape in shapes)
    if numbers > MOST_NUMBERS:
        raise ValueError(
            f"{path} is too large: {numbers:,} numbers, where the limit is {MOST_NUMBERS:,}. "
            "If it should be smaller, it is damaged."
        )


def read_mat(path: Path, pattern: str) -> tuple[dict[str, np.ndarray], list[str]]:
    """Return the variables whose names match the pattern, and the names of all of them."""
    with decoding(path, MAT):
        listing = scipy.io.whosmat(str(path))
    shapes = {name: shape for name, shape, _ in listing if re.fullmatch(pattern, name)}
    check_size(path, list(shapes.values()))
    for name, _, kind in listing:  # the shape of a cell or a struct says nothing of its size
        if name in shapes and not re.fullmatch(r"double|single|u?int\d+|logical", kind):
            raise ValueError(f"{name} in {path} is a {kind} array. Save it as a full matrix.")
    with decoding(path, MAT):
        if scipy.io.matlab.matfile_version(str(path))[0] == 1:  # -v6 and -v7; -v4 has no codes
            _check_codes(path, [name for name, _, _ in listing], shapes)
        variables = scipy.io.loadmat(str(path), variable_names=list(shapes))
        return {name: variables[name] for name in shapes}, [name for name, _, _ in listing]


def _check_codes(path: Path, names: list[str], wanted: Container[str]) -> None:
    """Refuse numbers of an unknown type. SciPy trusts a type's code, and a wrong one kills Python.

    A variable is a row of fields, each of which starts with its type and its length: the flags,
    the shape, the name, and then the numbers. `names` lists the variables in order.
    """
    with open(path, "rb") as file:
        tag = struct.Struct("<II" if file.read(128).endswith(b"IM") else ">II")
        for name in names:
            start, head = file.tell(), file.read(4096)
            code, length = tag.unpack_from(head)
            file.seek(start + 8 + length)
            if name not in wanted:
                continue
            if code == 15:  # compressed
                head = zlib.decompressobj().decompress(head[8:], 4096)
            flags, at = tag.unpack_from(head, 16)[0], 24
            for _ in "shape", "name":
                code, length = tag.unpack_from(head, at)
                short = code >> 16  # if so, the field lies within its tag
                at += 8 if short else 8 + 8 * math.ceil(length / 8)
            plain = 6 <= flags & 0xFF <= 15 and not flags & 0x800  # a class of numbers, not complex
            if not plain or tag.unpack_from(head, at)[0] & 0xFFFF not in MAT_NUMBERS:
                raise ValueError(f"{name} is not a full matrix of real numbers")


def read_npz(path: Path, pattern: str) -> tuple[dict[str, np.ndarray], list[str]]:
    """Return the arrays whose names match the pattern, and the names of all of them."""
    shapes, arrays = {}, {}
    with decoding(path, NPZ), zipfile.ZipFile(path) as archive:
        names = [member.removesuffix(".npy") for member in archive.namelist()]
        for entry in archive.infolist():  # a damaged name or length in the list would hide a layer
            archive.open(entry).close()
            if b"PK\x01\x02" in entry.extra + entry.comment:  # which is how an entry starts
                raise ValueError("one entry in its list of contents runs into the next")
        for name in filter(re.compile(pattern).fullmatch, names):
            with archive.open(f"{name}.npy") as member:
                np.lib.format.read_magic(member)
                shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            shapes[name] = (*shape, math.ceil(dtype.itemsize / 8))  # text can be of any length
    check_size(path, list(shapes.values()))
    with decoding(path, NPZ), zipfile.ZipFile(path) as archive:
        for name in shapes:
            with archive.open(f"{name}.npy") as member:
                arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
                if member.read(1):  # the checksum is verified only at the end
                    raise ValueError(f"{name} is longer than its shape says")
    return arrays, names


def read_idx(path: Path, axes: int) -> np.ndarray:
    """Read MNIST's format: four bytes that name the kind, the length of each axis, the bytes."""
    with open(path, "rb") as raw:
        # Not by name, since browsers unpack a download without renaming it.
        file = gzip.GzipFile(fileobj=raw) if raw.peek().startswith(b"\x1f\x8b") else raw
        with decoding(path, IDX):
            kind, *shape = struct.unpack(f">{1 + axes}I", file.read(4 + 4 * axes))
            if kind != 0x800 + axes:
                raise ValueError(f"it does not start as {'labels' if axes == 1 else 'images'} do")
        check_size(path, [tuple(shape)])
        with decoding(path, IDX):  # to ask for one byte more makes gzip verify its checksum
            return np.frombuffer(file.read(math.prod(shape) + 1), np.uint8).reshape(shape)
