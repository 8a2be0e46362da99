"""Warps, camera frames and regions, in the ways that OpenCV can spell them."""

from functools import partial

import cv2
import numpy as np
from spellings import Array, Spellings
from vision import OPENCV


def warp(photo: Array, matrix: Array, like: Array) -> Spellings:
    function = cv2.warpAffine if len(matrix) == 2 else cv2.warpPerspective
    return [(OPENCV, lambda: function(photo, matrix, like.shape[1::-1], like))]


def nv12(frame: Array, like: Array) -> Spellings:
    return [(OPENCV, lambda: cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12, like))]


def regions(mask: Array) -> Spellings:
    def sorted_areas(algorithm: int) -> Array:
        stats = cv2.connectedComponentsWithStatsWithAlgorithm(mask.view(np.uint8), 8, cv2.CV_32S, algorithm)[2]
        return np.sort(stats[1:, cv2.CC_STAT_AREA])

    return [(OPENCV, partial(sorted_areas, algorithm)) for algorithm in (cv2.CCL_SPAGHETTI, cv2.CCL_SAUF, cv2.CCL_BBDT)]
