import contextlib
import email
import email.policy


def fuzz(data: bytes) -> None:
    with contextlib.suppress(Exception):
        message = email.message_from_bytes(data, policy=email.policy.default)
        for part in message.walk():
            part.items()
            part.get_payload(decode=True)
