"""shoal-bench: compares tiers, pipelines and engines. docs/benchmarking.md has the method."""
