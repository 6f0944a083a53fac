import time


def eventually(condition, seconds=30, explain=str):
    """Waits for the condition to be true, and gives its value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return result
