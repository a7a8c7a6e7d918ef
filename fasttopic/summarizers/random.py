"""The baseline that any method should beat."""

from dataclasses import dataclass

import numpy as np

from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.method import Method, Task


@dataclass(frozen=True, kw_only=True)
class Random(Method):
    """Sentences drawn at random."""

    def select(self, task: Task) -> Selection:
        scores = np.random.default_rng(task.random_state).random(len(task.sentences))
        return task.new_selection().add_by_rank(scores)
