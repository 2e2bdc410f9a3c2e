"""A streaming backend in the standard library. Usage: python3 server.py [FOLDER TO SERVE]"""

import json
import os
import re
import sys
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


def reply(prompt):
    """Your agent goes here. It yields liveturn's events."""
    yield {"type": "run.started"}
    yield {"type": "tool.start", "callId": "1", "name": "count_words"}
    yield {"type": "tool.end", "callId": "1", "output": len(prompt.split())}
    for word in re.findall(r"\S+\s*", f"You said:\n\n{prompt}\n\nThat is **all** I know."):
        time.sleep(0.1)
        yield {"type": "message.delta", "kind": "text", "delta": word}
    yield {"type": "run.ended", "outcome": "done"}


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        if self.path != "/api/chat":
            return self.send_error(404)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            for event in reply(request["prompt"]):
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        except ConnectionError:  # Stop closes the connection, which ends the generator too.
            self.log_message("Stopped by the user")


handler = partial(Handler, directory=sys.argv[1] if sys.argv[1:] else ".")
server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 8000))), handler)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
