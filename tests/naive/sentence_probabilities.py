"""Arora and Ravindran's equations as printed. A sentence is a list of word ids."""

import math


class Paper:
    """`phi[j][w]` is P(W | T), `theta[k][j]` is P(T | D) and `p_document[k]` is P(D)."""

    def __init__(self, phi, theta, p_document):
        self.phi, self.theta, self.p_document = phi, theta, p_document

    def equation_1(self, sentence, b, j):
        return math.prod(self.phi[j][w] for w in sentence) * self.theta[b][j] * self.p_document[b]

    def equation_5(self, sentence, b, j):
        words = math.prod(self.phi[j][w] for w in sentence)
        return self.theta[b][j] * self.p_document[b] / self.equation_20(j) * words

    def equation_12(self, w):
        return sum(
            self.phi[j][w] * self.theta[k][j] * self.p_document[k]
            for k in range(len(self.theta))
            for j in range(len(self.phi))
        )

    def equation_15(self, sentence, b, j):
        return sum(self.phi[j][w] * self.theta[b][j] * self.p_document[b] for w in sentence)

    def equation_16(self, sentence, b, j):
        return self.equation_15(sentence, b, j) / len(sentence)

    def equation_18(self, sentence, b, j):
        words = sum(self.phi[j][w] for w in sentence) / len(sentence)
        return self.theta[b][j] * self.p_document[b] / self.equation_20(j) * words

    def equation_19(self, sentence, b, j):
        words = math.prod(self.phi[j][w] for w in sentence)
        above = self.p_document[b] ** 2 * self.theta[b][j] * words
        return above / math.prod(self.equation_12(w) for w in sentence)

    def equation_20(self, j):
        return sum(self.theta[k][j] * self.p_document[k] for k in range(len(self.theta)))


def likelihood_per_token(words, phi, mixture):
    chances = [sum(phi[j][w] * share for j, share in enumerate(mixture)) for w in words]
    return sum(map(math.log, chances)) / len(words)
