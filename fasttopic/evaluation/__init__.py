"""ROUGE, statistics over clusters, and whatever else needs reference summaries."""
