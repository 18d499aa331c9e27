"""The peers that the benchmarks are timed against."""
