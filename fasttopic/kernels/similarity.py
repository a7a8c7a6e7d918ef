"""The similarity measures of Hennig (2009), section 3.2.

Each compares row i of `vectors` (rows, topics) with row `target_of[i]` of `targets`
(targets, topics), both float32, and returns (rows,) float64.
"""

import math

import numpy as np

from fasttopic.kernels.jit import summing_kernel

NEGLIGIBLE = 1e-7
KL_FLOOR = 1e-6
#: A squared length below this is the rounding noise that an SVD leaves in place of zero.
NOISE = 1e-20


@summing_kernel
def jensen_shannon(vectors: np.ndarray, targets: np.ndarray, target_of: np.ndarray) -> np.ndarray:
    """One minus the Jensen-Shannon divergence in bits (equation 7).

    That equals half the sum of p log2((p + q) / p) + q log2((p + q) / q). A term vanishes with
    either p or q, so only the few topics that a sentence holds need logarithms.
    """
    result = np.empty(len(vectors))
    for i in range(len(vectors)):
        vector, target = vectors[i], targets[target_of[i]]
        total = 0.0
        for k in range(len(vector)):
            p, q = vector[k], target[k]
            if p > NEGLIGIBLE and q > NEGLIGIBLE:
                total += p * math.log((p + q) / p) + q * math.log((p + q) / q)
        result[i] = total / (2 * math.log(2))
    return result


@summing_kernel
def symmetric_kl(vectors: np.ndarray, targets: np.ndarray, target_of: np.ndarray) -> np.ndarray:
    """The symmetric KL divergence (equation 5), with probabilities floored at KL_FLOOR."""
    result = np.empty(len(vectors))
    for i in range(len(vectors)):
        vector, target = vectors[i], targets[target_of[i]]
        total = 0.0
        for k in range(len(vector)):
            p, q = max(vector[k], KL_FLOOR), max(target[k], KL_FLOOR)
            if p != q:
                total += (p - q) * math.log(p / q)
        result[i] = total
    return result


@summing_kernel
def cosine(vectors: np.ndarray, targets: np.ndarray, target_of: np.ndarray) -> np.ndarray:
    """The cosine of the angle, or 0 where either vector is zero."""
    result = np.empty(len(vectors))
    for i in range(len(vectors)):
        vector, target = vectors[i], targets[target_of[i]]
        product = own = other = np.float32(0)
        for k in range(len(vector)):
            product += vector[k] * target[k]
            own += vector[k] * vector[k]
            other += target[k] * target[k]
        length = math.sqrt(own) * math.sqrt(other)
        result[i] = product / length if own > NOISE and other > NOISE else 0.0
    return result
