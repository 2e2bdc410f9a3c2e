"""Looks up each word of a prompt in main.ts, and answers in JSON lines of its own design."""
import functools, http.server, json, os, time


def reply(prompt):
    for job, word in enumerate(prompt.split()):
        yield {"job": str(job), "run": f"grep {word} main.ts"}
        found = [line.strip() for line in open("main.ts", encoding="utf-8") if word in line]
        yield {"job": str(job), "got": "\n".join(found[:3])}
        yield from ({"say": c} for c in f"Lines of my source with “{word}”: {len(found)}.")


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_POST(self):
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["prompt"]
        self.send_response(200)
        self.end_headers()
        try:
            for frame in reply(prompt):
                self.wfile.write(f"{json.dumps(frame)}\n".encode())
                time.sleep(0.02)
        except ConnectionError:
            self.log_message("Stopped by the user")


address = ("127.0.0.1", int(os.environ.get("PORT", 8000)))
server = http.server.ThreadingHTTPServer(address, functools.partial(Handler, directory="dist"))
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
