"""Decides which crashes are bugs, and which are the same bug, alike for every contestant."""
