"""What the reader, the analyses and the reports all build on. Nothing here knows of a study."""
