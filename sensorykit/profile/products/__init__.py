"""Which products differ, from each other or from a control, and by how much."""
