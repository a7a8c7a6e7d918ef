"""Both papers' tables, made again from NIST's data: `python -m benchmarks.reproduce DUC_FOLDER`."""
