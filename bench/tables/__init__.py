"""Terminal tables: a row per target and contestant, holding medians over its trials."""
