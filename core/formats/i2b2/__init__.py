"""Read and write the XML of the i2b2 2012 challenge on clinical temporal relations."""
