"""The speed of indexing and search. Use idle cores."""

import itertools
import shutil

import numpy as np
import skimage.data
from PIL import Image

from unilight import Index, store


def test_a_text_query_over_100_000_items(model, tmp_path, benchmark):
    length = model.encoder.config.tokens * model.encoder.search_basis().shape[1]
    vectors = np.random.default_rng(0).standard_normal((100_000, length), np.float32) / length**0.5
    store.create(tmp_path / "index", tmp_path)
    rows = (
        store.Row(b"%d.jpg" % number, "", model.digest, "image", vector.tobytes())
        for number, vector in enumerate(vectors.astype(np.float16))
    )
    store.write(tmp_path / "index", rows)
    index = Index.open(tmp_path / "index", model)
    texts = (f"warm sunset from the left, {number} degrees up" for number in itertools.count())
    benchmark.pedantic(
        lambda: index.search(model.embed(text=next(texts))), rounds=20, warmup_rounds=1
    )
    assert benchmark.stats["median"] < 0.1


def test_indexing_12_megapixel_photos(model, tmp_path, benchmark):
    photo = np.array(Image.fromarray(skimage.data.coffee()).resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(0, 8, photo.shape, np.uint8)
    Image.fromarray(photo.clip(0, 247) + grain).save(tmp_path / "0.jpg", quality=92)
    for number in range(1, 32):
        shutil.copy(tmp_path / "0.jpg", tmp_path / f"{number}.jpg")
    files = (tmp_path / f"index{number}" for number in itertools.count())
    benchmark.pedantic(
        lambda: Index.build(tmp_path, model, file=next(files)), rounds=2, warmup_rounds=1
    )
    benchmark.extra_info["photos_per_second"] = round(32 / benchmark.stats["median"], 1)
    assert 32 / benchmark.stats["median"] > 8
