"""cellsh's prompt on a pseudo-terminal, for timing what a person waits for."""

import fcntl
import os
import pty
import struct
import subprocess
import termios

# The prompt turns bracketed paste on when it is ready for a line.
READY = b"\x1b[?2004h"


class Prompt:
    def __init__(self, *command: str) -> None:
        self.terminal, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))

        environment = {**os.environ, "TERM": "xterm-256color", "XDG_STATE_HOME": os.getcwd()}
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, start_new_session=True
        )
        os.close(theirs)
        self.wait()

    def wait(self, sign: bytes = READY) -> None:
        shown = b""
        while sign not in shown:
            shown += os.read(self.terminal, 1 << 16)

    def enter(self, line: str) -> None:
        os.write(self.terminal, line.encode() + b"\r")
        self.wait()

    def press(self, keys: str, answer: str) -> None:
        """Types into the view, and waits until the view has drawn the answer."""
        os.write(self.terminal, keys.encode())
        self.wait(answer.encode())

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
