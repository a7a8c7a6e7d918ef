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
        places = np.argsort(-days, kind="stable").argsort()
        return task.new_selection().add_by_rank(1 / (1 + places))
