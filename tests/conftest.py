from pathlib import Path

import pytest

import fasttopic as ft


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def example_clusters(examples):
    """The bundled data set: harbour, orchards, tram and comet."""
    return list(ft.read_dataset(examples / "clusters.jsonl"))


@pytest.fixture(scope="session")
def harbour_cluster(example_clusters):
    return example_clusters[0]
