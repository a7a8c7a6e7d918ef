"""SumBasic, by Nenkova and Vanderwende."""

import heapq
from dataclasses import dataclass

import numpy as np

from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.greedy import fill_in_order, row_of
from fasttopic.summarizers.method import Method, Task


@dataclass(frozen=True, kw_only=True)
class SumBasic(Method):
    """Sentences of frequent terms; a term counts for less each time that it is used.

    Each step takes, of the sentences that hold the likeliest term, the one whose terms have the
    highest mean probability, and then squares the probabilities of its terms.
    """

    def select(self, task: Task) -> Selection:
        sentences, selection = task.sentences, task.new_selection()
        counts, holders_of = sentences.counts, sentences.counts.T.tocsr()
        probability = counts.sum(axis=0) / counts.sum()
        unchosen = np.ones(len(sentences), bool)

        # Probabilities only fall, so a term's place in the queue is corrected when it comes up.
        queue = [(-chance, term) for term, chance in enumerate(probability.tolist())]
        heapq.heapify(queue)
        cheapest = selection.costs.min()
        while queue and queue[0][0] < 0 and selection.fits(cheapest):
            key, term = queue[0]
            if -key != probability[term]:
                heapq.heapreplace(queue, (-probability[term], term))
                continue
            holders, _ = row_of(holders_of, term)
            holders = holders[unchosen[holders] & selection.fits(selection.costs[holders])]
            if len(holders) == 0:
                heapq.heappop(queue)
                continue
            scores = counts[holders] @ probability / sentences.n_terms[holders]
            best = holders[scores.argmax()]
            selection.add(best, scores.max(), term=sentences.vocabulary.words[term])
            unchosen[best] = False
            probability[row_of(counts, best)[0]] **= 2
        return fill_in_order(selection)
