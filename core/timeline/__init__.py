"""One partial order, with calendar bounds, from all the evidence."""
