class BenchError(Exception):
    """The bench cannot go on. The message is for the user."""
