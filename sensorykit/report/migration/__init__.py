"""Report notebooks of earlier releases, brought up to date.

A cell that is unchanged from its released template gives way to today's, and whatever the analyst
added or edited stays in its place. released.toml holds all that is known of those templates.
"""
