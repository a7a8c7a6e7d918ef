from .job import BatchResult as BatchResult
from .job import run_batch as run_batch
