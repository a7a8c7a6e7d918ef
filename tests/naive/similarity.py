"""Hennig's equations 5 and 7, and the cosine, as printed."""

import math


def kl(p, q, log=math.log):
    return sum(a * log(a / b) for a, b in zip(p, q, strict=True) if a > 0)


def jensen_shannon(p, q):
    middle = [(a + b) / 2 for a, b in zip(p, q, strict=True)]
    return 1 - (kl(p, middle, math.log2) + kl(q, middle, math.log2)) / 2


def symmetric_kl(p, q):
    p, q = ([max(value, 1e-6) for value in values] for values in (p, q))
    return kl(p, q) + kl(q, p)


def cosine(p, q):
    return sum(a * b for a, b in zip(p, q, strict=True)) / (math.hypot(*p) * math.hypot(*q))
