"""From a table to its design: what each column is for, and which rows are servings."""
