import gzip
import io
import pickle
import struct
import subprocess
import sys
import tracemalloc
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import scipy.io

import nnhelpers as nn
from nnhelpers.readers.digits import bundled

SAMPLES = Path(__file__).parents[1] / "samples"
with np.load(bundled("data") / "test.npz") as file:
    IMAGES = file["images"][:30]
X, y = (array[:30].copy() for array in nn.load_digits("test"))
COURSE_X = np.array([row.reshape(20, 20).ravel(order="F") for row in X])
COURSE_Y = np.where(y == 0, 10, y).astype(np.uint8)[:, None]
THETA1, THETA2 = nn.random_weights((3, 4, 2))


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


def mat(compress=False, **variables):
    file = io.BytesIO()
    scipy.io.savemat(file, variables, do_compression=compress)
    return file.getvalue()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def assert_same(found, expected):
    assert [a.dtype for a in found] == [a.dtype for a in expected]
    assert all(np.array_equal(a, b) for a, b in zip(found, expected, strict=True))


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.mat"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


# ---- Digits


@pytest.mark.parametrize("labels", [COURSE_Y, COURSE_Y.T, COURSE_Y * 1.0, y])
@pytest.mark.parametrize("compress", [False, True])
def test_the_courses_mat_gives_our_digits(write, labels, compress):
    content = mat(compress, X=COURSE_X, y=labels, note="other variables are ignored")
    assert_same(nn.read_digits(write(content, "EX4DATA1.MAT")), [X, y])


@pytest.mark.parametrize(
    ("images", "labels", "pack"),
    [
        ("t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz", gzip.compress),
        ("t10k-images.idx3-ubyte", "t10k-labels.idx1-ubyte", bytes),
        ("unpacked-images-idx3-ubyte.gz", "unpacked-labels-idx1-ubyte.gz", bytes),
        ("renamed-images-idx3-ubyte", "renamed-labels-idx1-ubyte", gzip.compress),
        ("mixed-images.idx3-ubyte", "mixed-labels-idx1-ubyte.gz", bytes),
        ("LOUD-IMAGES-IDX3-UBYTE.GZ", "LOUD-LABELS-IDX1-UBYTE.GZ", gzip.compress),
    ],
)
def test_idx_files_give_our_digits(write, images, labels, pack):
    write(pack(idx(y.astype(np.uint8))), labels)
    write(idx(np.zeros(30, np.uint8)), "other-labels-idx1-ubyte")
    found_X, found_y = nn.read_digits(write(pack(idx(IMAGES)), images))
    np.testing.assert_allclose(found_X, X, atol=1e-12)
    assert_same([found_y], [y])


def test_digits_on_their_sides_are_refused_until_told_what_to_do(write):
    write(idx(y.astype(np.uint8)), "a-labels")
    for path in write(mat(X=X, y=y)), write(idx(IMAGES.transpose(0, 2, 1)), "a-images"):
        with pytest.raises(ValueError, match="on their sides.*sideways=True"):
            nn.read_digits(path)
        np.testing.assert_allclose(nn.read_digits(path, sideways=True)[0], X, atol=1e-12)
        np.testing.assert_allclose(nn.read_digits(path, sideways=False)[0], COURSE_X, atol=1e-12)


BAD_DIGITS = {
    "no y": (mat(X=COURSE_X, labels=y), "no variable named y. It holds X, labels"),
    "weights": (mat(Theta1=THETA1), "no variable named X. It holds Theta1"),
    "counts": (mat(X=COURSE_X, y=y[:29]), "30 examples but 29 labels"),
    "0 and 10": (mat(X=COURSE_X, y=np.arange(30) % 11), "runs from 0 to 10"),
    "one-hot": (mat(X=COURSE_X, y=np.eye(10)[y]), "one-hot"),
    "fractions": (mat(X=COURSE_X, y=y / 2), "whole numbers"),
    "transposed": (mat(X=COURSE_X.T, y=y), r"not \(400, 30\)"),
    "784": (mat(X=IMAGES.reshape(30, 784), y=y), "as_digits"),
    "struct": (mat(X={"pixels": X}, y=y), "struct"),
    "gzipped mat": (gzip.compress(mat(X=COURSE_X, y=y)), "not in the format"),
    "archive": (npz(X=X, y=y), "not in the format"),
}


@pytest.mark.parametrize(("content", "cause"), BAD_DIGITS.values(), ids=BAD_DIGITS)
def test_bad_digits_name_the_file_and_the_cause(write, content, cause):
    with pytest.raises(ValueError, match=f"file.mat.*{cause}"):
        nn.read_digits(write(content))


BAD_PAIRS = {
    "counts": (idx(IMAGES), idx(y[:7].astype(np.uint8)), "30 examples but 7 labels"),
    "extra bytes": (idx(IMAGES) + b"\0", b"", "damaged"),
    "labels twice": (idx(y.astype(np.uint8)), b"", "does not start as images do"),
    "short labels": (idx(IMAGES), idx(y.astype(np.uint8))[:-1], "labels.*cut short"),
    "images twice": (idx(IMAGES), idx(IMAGES), "does not start as labels do"),
    "14 x 56": (idx(IMAGES.reshape(30, 14, 56)), idx(y.astype(np.uint8)), "28 x 28"),
    "checksum": (gzip.compress(idx(IMAGES))[:-8] + bytes(8), b"", "damaged"),
}


@pytest.mark.parametrize(("images", "labels", "cause"), BAD_PAIRS.values(), ids=BAD_PAIRS)
def test_bad_idx_pairs(write, images, labels, cause):
    write(labels, "a-labels-idx1-ubyte")
    with pytest.raises(ValueError, match=cause):
        nn.read_digits(write(images, "a-images-idx3-ubyte"))


def test_missing_labels(write):
    with pytest.raises(FileNotFoundError, match="Put a-labels-idx1-ubyte"):
        nn.read_digits(write(idx(IMAGES), "a-images-idx3-ubyte"))
    with pytest.raises(ValueError, match="which file holds its labels"):
        nn.read_digits(write(idx(IMAGES), "digits"))


def test_all_of_mnist(reference, digits):
    all_X, all_y = nn.read_digits(reference / "mnist" / "train-images-idx3-ubyte.gz")
    assert all_X.shape == (60_000, 400)
    np.testing.assert_allclose(all_X[all_y == 0][:500], digits[0][:500], atol=1e-12)


# ---- Weights


def test_the_courses_weights_give_the_published_results(reference, digits, tmp_path):
    thetas = nn.read_weights(reference / "ex4weights.mat")
    assert np.mean(nn.predict(thetas, digits[0]) == digits[1]) == 0.9752
    assert nn.cost(thetas, *digits) == pytest.approx(0.287629, abs=5e-7)
    nn.save_weights(tmp_path / "again.mat", thetas)
    again, original = map(scipy.io.loadmat, [tmp_path / "again.mat", reference / "ex4weights.mat"])
    assert all(np.array_equal(again[name], original[name]) for name in ("Theta1", "Theta2"))


@pytest.mark.parametrize("sizes", [(400, 25, 10), (400, 10), (400, 3, 1), (784, 10, 10), (1,) * 13])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["w.npz", "w.mat", "W.NPZ", "W.MAT"])
def test_round_trips_are_exact(tmp_path, sizes, dtype, name):
    thetas = [theta.astype(dtype) for theta in nn.random_weights(sizes)]
    nn.save_weights(tmp_path / name, thetas)
    assert_same(nn.read_weights(tmp_path / name), thetas)
    assert_same(thetas, [theta.astype(dtype) for theta in nn.random_weights(sizes)])
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_saved_mat_works_in_the_courses_convention(tmp_path):
    nn.save_weights(tmp_path / "w.mat", nn.load_pretrained())
    saved, a = scipy.io.loadmat(tmp_path / "w.mat"), COURSE_X
    for name in "Theta1", "Theta2":
        a = 1 / (1 + np.exp(-np.column_stack([np.ones(30), a]) @ saved[name].T))
    Y = np.arange(1, 11) == COURSE_Y
    cost = -np.log(np.where(Y, a, 1 - a)).sum() / 30
    assert cost == pytest.approx(nn.cost(nn.load_pretrained(), X, y), rel=1e-9)


@pytest.mark.parametrize("name", ["version_1.npz", "version_1.mat"])
def test_files_from_the_first_release_still_open(name):
    expected = [np.arange(401).reshape(1, 401) / 8, np.arange(20).reshape(10, 2) / 4]
    assert_same(nn.read_weights(SAMPLES / name), expected)


def test_a_file_written_by_octave():
    # Theta1 = reshape(1:6, 3, 2)' / 8; Theta2 = reshape(1:30, 3, 10)' / 4; save -v7 ...
    theta2 = np.arange(1, 31).reshape(10, 3)[[9, *range(9)]] / 4
    expected = [np.arange(1, 7).reshape(2, 3) / 8, theta2]
    assert_same(nn.read_weights(SAMPLES / "octave_v7.mat"), expected)


def test_an_npz_without_a_version_is_version_1():
    assert_same(nn.read_weights(bundled("data") / "pretrained.npz"), nn.load_pretrained())


BAD_WEIGHTS = {
    "digits": (mat(X=COURSE_X, y=y), "no variable named Theta1. It holds X, y"),
    "gap": (mat(Theta1=THETA1, Theta3=THETA2), "no variable named Theta2"),
    "from zero": (npz(theta0=THETA1, theta1=THETA2), "no variable named theta2"),
    "unnamed": (npz(arr_0=THETA1), "no variable named theta1. It holds arr_0"),
    "misfit": (mat(Theta1=THETA2, Theta2=THETA1), "do not fit"),
    "nan": (npz(theta1=THETA1 * np.nan), "NaN"),
    "complex": (mat(Theta1=THETA1 * 1j), "real numbers"),
    "objects": (npz(theta1=np.array([{}])), "Object arrays"),
    "newer": (npz(format_version=2, theta1=np.array(["new"])), "version 2.*newer nnhelpers"),
}


@pytest.mark.parametrize(("content", "cause"), BAD_WEIGHTS.values(), ids=BAD_WEIGHTS)
def test_bad_weights_name_the_file_and_the_cause(write, content, cause):
    name = "file.npz" if content.startswith(b"PK") else "file.mat"
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        nn.read_weights(write(content, name))


@pytest.mark.parametrize(
    ("name", "writer"), [("w.npz", "numpy.savez"), ("w.mat", "scipy.io.savemat")]
)
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, name, writer):
    def disk_full(file, *args, **kwargs):
        file.write(b"half")
        raise OSError("No space left on device")

    nn.save_weights(tmp_path / name, [THETA1, THETA2])
    monkeypatch.setattr(writer, disk_full)
    with pytest.raises(OSError, match="No space"):
        nn.save_weights(tmp_path / name, [THETA1])
    with pytest.raises(ValueError, match="NaN"):
        nn.save_weights(tmp_path / name, [THETA1 * np.nan])
    assert_same(nn.read_weights(tmp_path / name), [THETA1, THETA2])
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_read_only_file_is_not_replaced(tmp_path):
    nn.save_weights(tmp_path / "w.npz", [THETA1])
    (tmp_path / "w.npz").chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        nn.save_weights(tmp_path / "w.npz", [THETA2])
    assert_same(nn.read_weights(tmp_path / "w.npz"), [THETA1])


def test_saving_needs_a_known_suffix_and_a_folder(tmp_path):
    with pytest.raises(ValueError, match="end in .npz"):
        nn.save_weights(tmp_path / "weights", [THETA1])
    with pytest.raises(FileNotFoundError, match="absent"):
        nn.save_weights(tmp_path / "absent" / "w.npz", [THETA1])


def test_a_tilde_means_home(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    nn.save_weights("~/w.npz", [THETA1])
    assert (tmp_path / "w.npz").exists()
    assert_same(nn.read_weights("~/w.npz"), [THETA1])


# ---- Any file

WRONG_KINDS = {
    "v7.3": b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM",
    "hdf5": b"\x89HDF\r\n\x1a\n",
    "octave text": b"# Created by Octave 7.3.0\n# name: X\n",
    "octave zip": gzip.compress(b"# Created by Octave 7.3.0\n"),
    "octave binary": b"Octave-1-L\0",
    "web page": b"\n\n<!DOCTYPE html>" * 20,
    "csv": b"label,pixel0\n1,0\n",
    "picture": b"\x89PNG\r\n",
    "pickle": pickle.dumps([THETA1]),
    "noise": bytes(range(256)),
}


@pytest.mark.parametrize(
    ("read", "name", "expected"),
    [
        (nn.read_digits, "file.mat", "-v7"),
        (nn.read_digits, "file.csv", "not an IDX file.*pandas"),
        (nn.read_weights, "file.mat", "-v7"),
        (nn.read_weights, "file.npz", "not a .npz"),
    ],
)
@pytest.mark.parametrize("content", WRONG_KINDS.values(), ids=WRONG_KINDS)
def test_the_wrong_kind_of_file_is_told_what_is_expected(write, read, name, expected, content):
    with pytest.raises(ValueError, match=f"{name}.*{expected}"):
        read(write(content, name))


def test_a_pickle_is_never_opened(write, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    for content in pickle.dumps(Trap()), npz(theta1=np.array([Trap()])):
        with pytest.raises(ValueError, match="not a .npz"):
            nn.read_weights(write(content, "w.npz"))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("read", [nn.read_digits, nn.read_weights, nn.read_handwriting])
def test_missing_files_and_folders(tmp_path, read):
    with pytest.raises(FileNotFoundError, match="no file.*absent"):
        read(tmp_path / "absent")
    with pytest.raises(ValueError, match="folder"):
        read(tmp_path)
    (tmp_path / "nothing").touch()
    with pytest.raises(ValueError, match="empty"):
        read(tmp_path / "nothing")


@pytest.mark.parametrize("name", ["w.mat", "w.npz"])
def test_weights_cut_anywhere_are_refused(tmp_path, write, name):
    nn.save_weights(tmp_path / name, nn.random_weights((2, 2, 2, 2)))
    whole = (tmp_path / name).read_bytes()
    for length in range(0, len(whole), 4):
        with pytest.raises(ValueError, match=name):
            nn.read_weights(write(whole[:length], name))


def test_a_damaged_name_does_not_pass_for_a_shallower_network(write):
    before, _, after = npz(theta1=THETA1, theta2=THETA2).rpartition(b"theta2")
    with pytest.raises(ValueError, match="damaged"):
        nn.read_weights(write(before + b"thetb2" + after, "w.npz"))


@pytest.mark.parametrize("name", ["w.mat", "w.npz"])
def test_a_damaged_byte_never_gives_other_weights(tmp_path, write, name):
    thetas = nn.random_weights((2, 2, 2))
    nn.save_weights(tmp_path / name, thetas)
    whole = (tmp_path / name).read_bytes()
    for i, byte in enumerate(whole):
        with suppress(ValueError):
            damaged = whole[:i] + bytes([byte ^ 0x40]) + whole[i + 1 :]
            assert_same(nn.read_weights(write(damaged, name)), thetas)


def test_no_damaged_byte_in_a_mat_file_kills_python(write, tmp_path):
    whole = mat(Theta1=THETA1[:1], Theta2=THETA2[:, :2])
    for i in range(128, 192):  # all of Theta1 but its numbers
        for byte in 0, 8, 14, 255:
            damaged = whole[:i] + bytes([byte]) + whole[i + 1 :]
            packed = zlib.compress(damaged[128:224])
            write(damaged, f"{i}-{byte}.mat")
            tag = struct.pack("2I", 15, len(packed))
            write(whole[:128] + tag + packed + whole[224:], f"{i}-{byte}-compressed.mat")
    script = """if True:
        import contextlib, os, nnhelpers as nn
        for name in os.listdir():
            with contextlib.suppress(ValueError):
                nn.read_weights(name)"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("was, now", [(b"(10, ", b"( 9, "), (b"<f8", b"<i4")])
def test_a_damaged_header_in_a_large_layer_is_noticed(write, was, now):
    whole = npz(theta1=nn.random_weights((800, 10))[0])
    with pytest.raises(ValueError, match="damaged"):
        nn.read_weights(write(whole.replace(was, now), "w.npz"))


def test_a_missing_layer_is_named(write):
    with pytest.raises(ValueError, match="no variable named theta2"):
        nn.read_weights(write(npz(theta1=THETA1, theta3=THETA2), "w.npz"))


def test_digits_cut_short_say_so(write):
    write(idx(y.astype(np.uint8)), "a-labels")
    mats = [mat(compress, X=COURSE_X, y=y) for compress in (False, True)]
    for whole in [*mats, idx(IMAGES), gzip.compress(idx(IMAGES))]:
        name = "a.mat" if whole in mats else "a-images"
        for length in 10, 150, len(whole) // 2, len(whole) - 9:
            with pytest.raises(ValueError, match="cut short"):
                nn.read_digits(write(whole[:length], name))


def test_absurd_sizes_are_refused_without_allocating(write):
    archive, header = io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (10**6,) * 2}
    with zipfile.ZipFile(archive, "w") as file, file.open("theta1.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
    swollen = mat(Theta1=THETA2).replace(struct.pack("2i", 2, 5), struct.pack("2i", 10**9, 10**9))
    for read, name, content in [
        (nn.read_digits, "images", struct.pack(">4I", 0x803, 2**32 - 1, 28, 28)),
        (nn.read_digits, "images", gzip.compress(struct.pack(">4I", 0x803, 1, 2**31, 2**31))),
        (nn.read_weights, "w.npz", archive.getvalue()),
        (nn.read_weights, "w.mat", swollen),
    ]:
        tracemalloc.start()
        with pytest.raises(ValueError, match="limit is 200,000,000"):
            read(write(content, name))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 2_000_000
