"""From bytes or a DataFrame to a table of text, however it is written."""
