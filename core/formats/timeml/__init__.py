"""Read and write TimeML 1.2.1, as TempEval-3 lays it out."""
