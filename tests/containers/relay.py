"""What a host's shell runs as `docker` or `kubectl`. It hands the call to the test's process."""

import json
import os
import socket
import sys

if __name__ == "__main__":
    address, *argv = sys.argv[1:]
    with socket.socket(socket.AF_UNIX) as test:
        test.connect(address)
        socket.send_fds(test, [json.dumps([os.getcwd(), *argv]).encode()], [0, 1, 2])
        sys.exit(int(test.recv(8) or 1))
