"""From a notebook's Markdown, HTML and outputs to the nodes of the document tree."""
