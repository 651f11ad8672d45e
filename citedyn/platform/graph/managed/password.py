"""What `neo4j-admin dbms set-initial-password` writes, without the wait for another Java."""

import hashlib
import secrets
from pathlib import Path

_ROUNDS, _SALT_BYTES = 1024, 32  # as the pinned Neo4j has them


def write_initial_password(data: Path, user: str, password: str) -> None:
    salt = secrets.token_bytes(_SALT_BYTES)
    hashed = salt + password.encode()
    for _ in range(_ROUNDS):
        hashed = hashlib.sha256(hashed).digest()
    (data / "dbms").mkdir(parents=True, exist_ok=True)
    (data / "dbms" / "auth.ini").write_text(
        f"{user}:SHA-256,{hashed.hex()},{salt.hex()},{_ROUNDS}:\n", newline=""
    )
