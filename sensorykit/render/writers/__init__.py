"""From the document tree to a file: a writer for each format, and what they share."""
