"""The summarization methods, and the budget and pipeline that they share."""
