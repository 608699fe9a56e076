import contextlib
import functools
import io
import struct
import zlib

import numpy as np
import pytest
from photos import PENS, drawn, enlarged, lighting, on_paper, photo, saved, strokes, written
from PIL import Image
from scipy import ndimage

import nnhelpers as nn
from nnhelpers.readers.digits import bundled
from nnhelpers.readers.ink import find_digit

THETAS = nn.load_pretrained()
with np.load(bundled("data") / "test.npz") as file:
    IMAGES, LABELS = file["images"][::20], file["labels"][::20]
FIVE, NOTHING = written(5), np.zeros((240, 320))
PLAIN = on_paper(FIVE, PENS[1])
DOWN, ACROSS = np.ogrid[:240, :320]
PRINTED = {
    "line below": drawn([[(30, 185), (250, 178)]], 2),
    "thick line": drawn([[(30, 195), (250, 188)]], 10),
    "line through": drawn([[(30, 150), (250, 155)]], 2),
    "box": drawn([[(50, 30), (190, 36), (183, 196), (43, 190), (50, 30)]], 3),
    "border": np.pad(np.zeros((200, 280)), 20, constant_values=1),
    "ring": 1.0 * (abs(np.hypot(DOWN - 110, ACROSS - 120) - 90) < 2),
    "holes": 1.0 * (np.hypot(DOWN % 120 - 60, ACROSS - 35) < 16),
}


def read(files):
    return nn.predict(THETAS, np.array([nn.read_handwriting(file) for file in files]))


@functools.cache
def plain_row():
    return nn.read_handwriting(saved(PLAIN))


def likeness(file):
    """Return how well the picture's input row correlates with that of the plain 5."""
    return np.corrcoef(nn.read_handwriting(file), plain_row())[0, 1]


def ruled(pixels, rng):
    down, across = np.ogrid[:240, :320]
    lines = (down + rng.uniform(-0.1, 0.1) * across) % 35 < 1.5
    return np.where(lines[..., None], pixels * [0.67, 0.76, 0.88], pixels)


def squared(pixels, rng):
    return np.where(np.arange(320)[:, None] % 35 < 2, pixels * 0.8, ruled(pixels, rng))


def specked(pixels, rng):
    specks = ndimage.binary_dilation(rng.random((240, 320)) < 1e-4)
    return np.where(specks[..., None], 60, pixels)


def on_a_table(pixels, rng):
    sheet = np.pad(np.ones((190, 260)), [(25, 25), (30, 30)])
    sheet = ndimage.rotate(sheet, rng.uniform(-5, 5), reshape=False, order=1)[..., None]
    return sheet * pixels + (1 - sheet) * 80


def snapped(pixels, rng):
    grain = rng.normal(0, 4, (240, 320, 1))
    return saved(pixels * lighting((240, 320), rng)[..., None] + grain, "jpeg")


def test_500_faulty_photos_are_read_within_a_point_of_the_originals():
    rng = np.random.default_rng(0)
    right = 0
    for image, label in zip(IMAGES, LABELS, strict=True):
        with contextlib.suppress(ValueError):  # a refusal counts as a miss
            right += read([photo(enlarged(image, rng), rng)])[0] == label
    from_originals = nn.predict(THETAS, nn.as_digits(IMAGES))
    assert len(LABELS) == 500
    assert right / 500 >= np.mean(from_originals == LABELS) - 0.01


def test_mnists_own_pictures_come_back_nearly_unchanged():
    for image, original in zip(IMAGES[:20], nn.as_digits(IMAGES[:20]), strict=True):
        assert np.corrcoef(nn.read_handwriting(saved(image)), original)[0, 1] > 0.8


@pytest.mark.parametrize("pen", [2, 14])
def test_pen_strokes_are_read(pen):
    assert list(read(saved(on_paper(written(d, pen=pen))) for d in range(10))) == list(range(10))


@pytest.mark.parametrize("paper", [lambda pixels, _: pixels, ruled, squared, specked, on_a_table])
def test_clutter_neither_hides_a_digit_nor_passes_for_one(paper):
    rng = np.random.default_rng(0)
    for _ in range(3):
        assert likeness(snapped(paper(PLAIN, rng), rng)) > 0.8
        with pytest.raises(ValueError, match="blank"):
            nn.read_handwriting(snapped(paper(on_paper(NOTHING), rng), rng))


def test_the_kind_of_file_makes_no_difference():
    palette = Image.fromarray((FIVE > 0.5).astype(np.uint8)).convert("P")
    palette.putpalette([0] * 6)  # black on a black that is transparent
    deep = Image.fromarray((60_000 - 40_000 * FIVE).astype(np.uint16))
    opaque = np.dstack([PLAIN, NOTHING + 255])
    files = [saved(PLAIN, format) for format in ("jpeg", "webp", "tiff", "bmp", "gif", "ppm")]
    files += [saved(PLAIN, "jpeg", "CMYK"), saved(PLAIN, mode="P"), saved(FIVE * 255, mode="LA")]
    files += [saved(deep), saved(deep, "tiff"), saved(Image.fromarray(FIVE < 0.5))]
    files += [saved(palette, transparency=0), saved(opaque)]
    files += [saved(np.pad(opaque, [(99, 99), (99, 99), (0, 0)]))]  # a sheet on nothing
    assert min(map(likeness, files)) > 0.9


@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, np.fliplr), (4, np.flipud), (5, np.transpose), (6, np.rot90), (3, np.flip)],
)
def test_exif_orientation(orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert likeness(saved(stored(230 - 200 * FIVE), "jpeg", exif=exif)) > 0.95


def test_a_small_digit_in_12_megapixels(tmp_path):
    sheet = Image.new("RGB", (4000, 3000), (235, 235, 235))
    sheet.paste(Image.open(saved(PLAIN)), (3100, 400))
    sheet.save(tmp_path / "IMG_0001.JPG")
    x = nn.read_handwriting(str(tmp_path / "IMG_0001.JPG"))
    assert x.shape == (400,)
    assert nn.predict(THETAS, x[None]) == [5]


@pytest.mark.parametrize(("pen", "contrast"), [(12, 255), (12, -255), (3, -90)])
def test_a_digit_cropped_to_its_ink(pen, contrast):
    covers = [written(digit, pen=pen) for digit in range(10)]
    covers = [cover[ndimage.find_objects((cover > 0).astype(int))[0]] for cover in covers]
    assert list(read(saved(255 * (contrast < 0) + contrast * c) for c in covers)) == list(range(10))


@pytest.mark.parametrize("name", PRINTED)
def test_what_is_printed_round_a_digit_is_left_out(name):
    rng = np.random.default_rng(0)
    paper = on_paper(PRINTED[name]) / 235
    files = (snapped(paper * on_paper(written(digit), PENS[2]), rng) for digit in range(10))
    assert list(read(files)) == list(range(10))
    if name != "ring":  # which alone is a 0
        with pytest.raises(ValueError, match="blank"):
            nn.read_handwriting(snapped(235 * paper, rng))


def test_pencil_no_darker_than_the_ruling():
    rng = np.random.default_rng(0)
    pages = (ruled(on_paper(written(digit, pen=3), (170, 170, 170)), rng) for digit in range(10))
    assert list(read(snapped(page, rng) for page in pages)) == list(range(10))


@pytest.mark.parametrize(
    "lines",
    [
        [*strokes(1), [(0.2, 1.1), (0.75, 1.1)]],  # a foot that does not touch
        [*strokes(4)[:2], [(1, 0), (0.95, 1)]],  # nor does this stem
        [strokes(5)[0] + (0.12, -0.1), *strokes(5)[1:]],
        [*strokes(7), [(0.35, 0.5), (0.85, 0.5)]],
        [strokes(0)[0][:12], strokes(0)[0][13:-1]],
        [[(0.2, 0), (0.8, 0), (0.8, 1), (0.2, 1), (0.2, 0)]],  # with the arrow keys
    ],
)
@pytest.mark.parametrize("height", [120, 220])
def test_every_stroke_on_the_pad_is_kept(lines, height):
    cover = drawn([np.array(line) * height + 28 for line in lines], 16, (280, 280))
    ink = find_digit(1 - cover)
    assert ink.sum() == pytest.approx(cover.sum(), rel=0.1)


def test_a_fingers_shadow_is_no_digit():
    shadow = ndimage.gaussian_filter(drawn([[(170, 110), (230, 260)]], 30), 5)
    with pytest.raises(ValueError, match="blank"):
        nn.read_handwriting(saved(230 - 80 * shadow))


def test_real_photos(reference):
    photos = reference / "photos"
    singles = sorted(photos.glob("[0-9]_*"))
    right = {
        p.name for p, digit in zip(singles, read(singles), strict=True) if p.name[0] == str(digit)
    }
    assert len(right) >= 36
    assert "9_e.png" in right  # so thick that its hole looks like a stroke of light ink
    for name in "c1", "c2", "d":
        with pytest.raises(ValueError, match="more than one digit"):
            nn.read_handwriting(photos / f"many_{name}.jpg")


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (28, 28), (90, 60, 3), (90, 60, 4)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_plain_picture_is_blank(shape, level):
    with pytest.raises(ValueError, match="blank"):
        nn.read_handwriting(saved(np.full(shape, level)))


@pytest.mark.parametrize("pair", [(4, 2), (1, 1), (1, 0)])
@pytest.mark.parametrize("at", [(70, 20), (100, 20), (190, 20), (20, 140)])
def test_two_digits_are_refused(pair, at):
    two = np.maximum(written(pair[0], 60, at=(20, 20)), written(pair[1], 60, at=at))
    with pytest.raises(ValueError, match="more than one digit"):
        nn.read_handwriting(saved(on_paper(two)))


def test_a_smaller_second_digit_is_refused():
    two = np.maximum(written(2, 100, at=(20, 60)), written(3, 60, at=(115, 80)))
    with pytest.raises(ValueError, match="more than one digit"):
        nn.read_handwriting(saved(on_paper(two)))


def test_a_row_of_digits_that_touch_is_refused():
    row = np.max([written(0, 90, at=(x, 60)) for x in (20, 70, 120)], axis=0)
    with pytest.raises(ValueError, match="too wide"):
        nn.read_handwriting(saved(on_paper(row)))


@pytest.mark.parametrize("side", [9_000, 12_000, 100_000])
def test_an_absurd_size_is_refused_from_the_header(side):
    png = bytearray(saved(PLAIN).getvalue())
    png[16:24] = struct.pack(">2I", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(ValueError, match="80,000,000 pixels"):
        nn.read_handwriting(io.BytesIO(png))


def test_what_is_not_a_whole_picture_is_refused():
    for format in "png", "jpeg":
        whole = saved(PLAIN, format).getvalue()
        for length in 100, len(whole) // 2:
            with pytest.raises(ValueError, match="cut short"):
                nn.read_handwriting(io.BytesIO(whole[:length]))
    with pytest.raises(ValueError, match="HEIC"):
        nn.read_handwriting(io.BytesIO(b"\0\0\0\x18ftypheic" + bytes(99)))
    with pytest.raises(ValueError, match="as_digits"):
        nn.read_handwriting(FIVE)
