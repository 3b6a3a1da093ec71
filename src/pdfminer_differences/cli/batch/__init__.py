"""Batch processing: input and output paths, worker processes and progress."""
