"""The backend of shop.html. A few rules stand in for a model, and uploads are kept in memory."""

import json
import os
import re
import time
import uuid
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

files = {}
replies = {}


def reply(request):
    """Yields the AI SDK's chunks, a protocol in which the page can answer a tool call."""
    last = request["messages"][-1]
    is_follow_up = last["role"] == "assistant"
    reply_id = last["id"] if is_follow_up else str(uuid.uuid4())
    replies.setdefault(reply_id, {"chat": request["id"]})
    yield {"type": "start", "messageId": reply_id}
    yield {"type": "start-step"}
    wanted = re.search("teapot|honey|loaf", request.get("prompt", "").lower())
    if wanted and not is_follow_up:
        call = {"toolCallId": reply_id, "toolName": "addToCart", "title": "Adding to your cart"}
        yield {"type": "tool-input-available", **call, "input": {"id": wanted[0]}}
    else:
        cart = json.loads(request["context"][0]["value"])
        links = ", ".join(f"[{item}](/{item})" for item in cart) or "nothing yet"
        yield {"type": "text-start", "id": "text"}
        for word in re.findall(r"\S+\s*", f"Your cart holds: {links}. Anything else?"):
            time.sleep(0.05)
            yield {"type": "text-delta", "id": "text", "delta": word}
        yield {"type": "text-end", "id": "text"}
    yield {"type": "finish"}


class Handler(SimpleHTTPRequestHandler):
    def begin(self, status, content_type="text/plain"):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        return self.wfile

    def do_GET(self):
        if self.path in files:
            content_type, content = files[self.path]
            return self.begin(200, content_type).write(content)
        if self.path == "/":
            self.path = "/shop.html"
        super().do_GET()

    def do_POST(self):
        size = int(self.headers.get("Content-Length", 0))
        if not 0 <= size <= 5_000_000:
            return self.begin(413).write(b"Send at most 5 MB.")
        body = self.rfile.read(size)
        if self.path == "/api/files":
            # Only kinds of picture that cannot hold a script, under a name that is made here.
            content_type = self.headers.get_content_type()
            if not re.fullmatch("image/(png|jpeg|webp|gif)", content_type):
                return self.begin(400).write(b"Send a PNG, JPEG, WebP or GIF picture.")
            url = f"/api/files/{uuid.uuid4()}"
            files[url] = (content_type, body)
            self.begin(200).write(url.encode())
        elif self.path == "/api/feedback":
            feedback = json.loads(body)
            record = replies.get(feedback["messageId"])
            if record:
                record.update(rating=feedback["rating"], comment=feedback.get("comment"))
                print("Feedback", json.dumps(record), flush=True)
            self.begin(204 if record else 404)
        elif self.path == "/api/chat":
            stream = self.begin(200, "text/event-stream")
            try:
                for chunk in reply(json.loads(body)):
                    stream.write(f"data: {json.dumps(chunk)}\n\n".encode())
            except ConnectionError:
                self.log_message("Stopped by the user")
        else:
            self.send_error(404)


server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 8000))), Handler)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
