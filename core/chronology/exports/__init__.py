"""Write a chronology for other tools, one module a format."""
