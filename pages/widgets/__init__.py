"""Controls and browser components that the pages share."""
