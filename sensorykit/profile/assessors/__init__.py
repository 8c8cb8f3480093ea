"""How each assessor performs, what to tell them, and whether they follow the panel."""
