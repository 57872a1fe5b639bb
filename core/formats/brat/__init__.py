"""Read and write brat standoff: a text file, and its annotation in a second file."""
