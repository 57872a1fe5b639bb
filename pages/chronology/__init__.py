"""The Chronology page: the events of many documents, each once, in one list."""
