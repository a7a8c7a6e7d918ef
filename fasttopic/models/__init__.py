"""Topic models over a count matrix. Nothing here knows of summaries."""
