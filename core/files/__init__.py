"""Read and write bytes, text and CSV, and say where Timeloom keeps its files."""
