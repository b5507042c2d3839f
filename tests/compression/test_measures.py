import io

import numpy as np
import pytest
from PIL import Image
from skimage import metrics
from skimage.transform import downscale_local_mean

from neurodraw.core.compression.baselines import jpeg_of_same_size, mean_colours
from neurodraw.core.compression.measures import in_batches, measure_each


@pytest.mark.filterwarnings("ignore:.*in favor of")  # scikit-image 0.27 announces version 2.
@pytest.mark.parametrize("size", [(300, 100), (32, 32), (9, 13)])
def test_mse_psnr_and_ssim_match_scikit_image(cat, size):
    originals = np.stack([cat[: size[0], left : left + size[1]] for left in (0, 100, 200)])
    decoded = np.roll(originals, 1, axis=2) // 16 * 16
    for (mse, psnr, _, ssim), a, b in zip(measure_each(originals, decoded), originals, decoded, strict=True):
        assert mse == pytest.approx(metrics.mean_squared_error(a, b))
        assert psnr == pytest.approx(metrics.peak_signal_noise_ratio(a, b))
        assert ssim == pytest.approx(metrics.structural_similarity(a, b, channel_axis=2))


def test_psnr_hvs_matches_the_psnr_hvsm_package(cat):
    """The figures are those of psnr_hvs_hvsm on bt601ycbcr's luma."""
    image = cat[:296, :448]
    found = measure_each(np.stack([image, image]), np.stack([image // 32 * 32, np.roll(image, 1, axis=1)]))
    assert found[:, 2] == pytest.approx([20.99501, 26.38616], abs=0.001)


def test_equal_and_tiny_images_have_finite_measures(cat):
    assert measure_each(cat[None, :1, :3], cat[None, :1, :3])[0] == pytest.approx([0, 100, 100, 1])


def test_mean_colours(cat):
    image = cat[:40, :48]
    assert (
        mean_colours(image[None], 4)[0, 1::4, 2::4] == downscale_local_mean(image, (4, 4, 1)).round()
    ).all()


def test_jpeg_is_the_best_that_fits(cat):
    image, files = cat[:128, :128], []
    for quality in range(1, 101):
        Image.fromarray(image).save(file := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        files.append(file)
    best = [file for file in files if file.tell() <= 32 * 32 * 3][-1]
    assert (jpeg_of_same_size(image[None], 4, 24)[0] == np.asarray(Image.open(best))).all()
    assert jpeg_of_same_size(image[None, :16, :16], 4, 24) is None


def test_batches_keep_every_image_in_order(cat):
    images = [cat[:8, :8], cat[8:16, :8], cat, cat, cat[:8, :8]]
    batches = list(in_batches(images))
    assert [len(batch) for batch in batches] == [2, 1, 1, 1]
    assert all(map(np.array_equal, images, [image for batch in batches for image in batch]))
