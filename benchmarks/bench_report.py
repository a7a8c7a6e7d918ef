"""The summary page and `fasttopic topics`, through the library and the command line."""

import functools
import subprocess
import sys

import numpy as np
import pytest
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer

import fasttopic as ft
from fasttopic.models.checks import check_counts
from fasttopic.models.coherence import coherence
from fasttopic.report.page import summary_page
from fasttopic.report.topics import find_topics

N_TOPICS = 10
SIZES = {"25 articles": 1, "1,250 articles": 50}


@pytest.fixture(scope="module", params=SIZES)
def size(request):
    return request.param


@pytest.fixture(scope="module")
def texts(clusters, size):
    return [d.text for cluster in clusters(2006, SIZES[size]) for d in cluster.documents]


@pytest.fixture(scope="module")
def folder(texts, tmp_path_factory):
    path = tmp_path_factory.mktemp("articles")
    for number, text in enumerate(texts):
        (path / f"{number}.txt").write_text(text, "utf-8")
    return path


def our_topics(texts):
    return [topic.words for topic in find_topics(texts, N_TOPICS, n_jobs=1).topics]


def scikit_learn_topics(texts):
    """The same model, with less to do: it stems nothing and finds no sentences."""
    vectorizer = CountVectorizer(stop_words="english", dtype=np.float32)
    model = NMF(N_TOPICS, solver="mu", beta_loss="kullback-leibler", random_state=0)
    model.fit(vectorizer.fit_transform(texts))
    return vectorizer.get_feature_names_out()[np.argsort(-model.components_)[:, :10]]


CONTENDERS = {"fasttopic": our_topics, "scikit-learn KL-NMF, words only": scikit_learn_topics}


def mean_coherence(texts, topics):
    """NPMI of the listed words as they stand in the texts, so that both are judged alike."""
    words, columns = np.unique(np.array(topics, str), return_inverse=True)
    counts = check_counts(CountVectorizer(vocabulary=words).transform(texts))
    return f"NPMI {coherence(counts, columns, 'npmi').mean():.2f}"


def rounds(texts):
    return 5 if len(texts) < 100 else 1


def test_page(race, size, texts):
    summary = ft.summarize(texts, method="lead")
    task = f"HTML page of a finished summary, {size}"
    race(task, "fasttopic", lambda: summary_page(summary), rounds=rounds(texts))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("contender", CONTENDERS)
def test_topics(race, size, texts, contender):
    task = f"Raw text to {N_TOPICS} described topics, {size}"
    quality = functools.partial(mean_coherence, texts)
    race(
        task, contender, lambda: CONTENDERS[contender](texts), rounds=rounds(texts), quality=quality
    )


@pytest.mark.parametrize("command", ["summarize --format html", "topics", "topics --model lda"])
def test_command(race, size, folder, command):
    arguments = [sys.executable, "-m", "fasttopic", *command.split(), folder, "--jobs=1"]
    race(
        f"fasttopic {command} on {size}, start-up included",
        "fasttopic",
        lambda: subprocess.run(arguments, check=True, capture_output=True),
        rounds=1,
        warm_up=SIZES[size] == 1,  # which compiles for the large size too
    )
