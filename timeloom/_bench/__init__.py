"""Benchmarks. Each module has ``run(model, quick)``, which returns labelled figures."""
