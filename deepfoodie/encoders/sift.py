"""SIFT descriptors as a frozen encoder. A pooling turns them into visual words."""

import numpy as np

from deepfoodie.errors import UserError

DESCRIPTORS, WIDTH = 100, 128
STRIDE, SCALE = 50, 20


def descriptors(pixels: np.ndarray, dense: bool) -> np.ndarray:
    """The descriptors end to end, with zeros for those that a plain photo lacks."""
    try:
        import cv2
    except ImportError:
        raise UserError(
            "SIFT needs OpenCV: install deepfoodie with its `published` extra."
        ) from None

    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT_create(DESCRIPTORS)
    if dense:
        steps = range(STRIDE // 2, len(grey), STRIDE)
        grid = [cv2.KeyPoint(x, y, SCALE) for y in steps for x in steps]
        return sift.compute(grey, grid)[1].astype(np.uint8).ravel()
    padded = np.zeros((DESCRIPTORS, WIDTH), np.uint8)
    if (found := sift.detectAndCompute(grey, None)[1]) is not None:
        padded[: len(found)] = found[:DESCRIPTORS]
    return padded.ravel()
