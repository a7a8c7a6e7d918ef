"""The lead baseline of DUC and of Hennig (2009)."""

import datetime
from dataclasses import dataclass

import numpy as np

from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.method import Method, Task


@dataclass(frozen=True, kw_only=True)
class Lead(Method):
    """The first sentences of the most recent document, then of the next most recent."""

    def select(self, task: Task) -> Selection:
        sentences = task.sentences
        dates = [document.date or datetime.date.min for document in sentences.cluster.documents]
        days = np.array(dates, "datetime64[D]").astype(np.int64)[sentences.document]
        selection = task.new_selection()
        for place, sentence in enumerate(np.argsort(-days, kind="stable"), 1):
            if selection.fits(selection.costs[sentence]):
                selection.add(sentence, 1 / place)
            elif selection.picks:  # a lead has no gaps
                break
        return selection
