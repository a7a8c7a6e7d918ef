from .batch import run_batch as run_batch
from .corpus.cluster import Cluster as Cluster
from .corpus.cluster import Document as Document
from .corpus.datasets import read_dataset as read_dataset
from .corpus.files import read_cluster as read_cluster
from .errors import InputError as InputError
from .errors import InputWarning as InputWarning
from .evaluation.results import Evaluation as Evaluation
from .evaluation.rouge import References as References
from .evaluation.rouge import rouge as rouge
from .evaluation.rouge import rouge_many as rouge_many
from .evaluation.systems import evaluate as evaluate
from .evaluation.tuning import tune as tune
from .models.lda import LDA as LDA
from .models.lsi import LSI as LSI
from .models.plsa import PLSA as PLSA
from .models.storage import load_model as load_model
from .report.page import summary_page as summary_page
from .report.topics import find_topics as find_topics
from .summarizers.pipeline import Prepared as Prepared
from .summarizers.pipeline import prepare as prepare
from .summarizers.pipeline import summarize as summarize
from .summarizers.summary import Summary as Summary
from .text.vocabulary import Vocabulary as Vocabulary
from .text.vocabulary import count_terms as count_terms

__version__: str
