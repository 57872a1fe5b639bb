"""Read and write documents in every supported format."""
