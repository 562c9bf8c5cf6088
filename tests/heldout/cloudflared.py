"""A stand-in for cloudflared and Cloudflare's edge, which proxies on loopback only.

It leaves its process id and port beside itself. STAND_IN_FAULT makes it misbehave.
"""

import argparse
import http.client
import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

HOST = "calm-blue-test-room.trycloudflare.com"
URL = f"https://{HOST}"


def install(folder):
    """Returns a PATH on which `cloudflared` is this."""
    program = folder / "cloudflared"
    program.write_text(f"#!{sys.executable}\n{Path(__file__).read_text()}")
    program.chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def started(folder):
    return json.loads((folder / "cloudflared.json").read_text())


def is_running(folder):
    try:
        os.kill(started(folder)["pid"], 0)
    except ProcessLookupError:
        return False
    return True


class Edge(BaseHTTPRequestHandler):
    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.title(): value for name, value in self.headers.items()}
        claimed = self.headers.get_all("X-Forwarded-For", [])
        headers |= {
            "Host": HOST,
            "Cf-Connecting-Ip": self.client_address[0],
            "X-Forwarded-For": ",".join([*claimed, self.client_address[0]]),
            "X-Forwarded-Proto": "https",
        }
        site = http.client.HTTPConnection("127.0.0.1", self.server.site_port)
        site.request(self.command, self.path, body, headers)
        response = site.getresponse()
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.read())

    do_GET = do_POST = forward


def log(text):
    print(f"2027-01-01T09:00:00Z {text}", file=sys.stderr, flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--no-autoupdate", action="store_true", required=True)
    parser.add_argument("--url", type=urlsplit, required=True)
    edge = ThreadingHTTPServer(("127.0.0.1", 0), Edge)
    edge.site_port = parser.parse_args().url.port
    facts = {"pid": os.getpid(), "port": edge.server_port}
    Path(__file__).with_suffix(".json").write_text(json.dumps(facts))

    fault = os.environ.get("STAND_IN_FAULT")
    log("INF See the terms at https://www.cloudflare.com/website-terms/")
    log("INF Requesting new quick Tunnel on trycloudflare.com...")
    if fault == "offline":
        sys.exit('failed: Post "https://api.trycloudflare.com/tunnel": no such host')
    if fault == "silent":
        time.sleep(60)
    log(f"INF |  {URL}    |")
    if fault != "blocked":
        log("INF Registered tunnel connection connIndex=0")
    edge.serve_forever()


if __name__ == "__main__":
    main()
