"""Read the text and layout of documents without annotation: Word, PDF, mail and so on."""
