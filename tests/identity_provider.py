"""A small OpenID Connect provider on loopback. It checks the client, the redirect and PKCE."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt

CLIENT, SECRET = "heldout", "a-secret-that-only-these-tests-use"


class IdentityProvider(ThreadingHTTPServer):
    """`claims` describes whoever signs in next. With None, they cancel."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.id_token_changes, self.grants, self.tokens = None, {}, {}, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        return {"OIDC_ISSUER": self.url, "OIDC_CLIENT_ID": CLIENT, "OIDC_CLIENT_SECRET": SECRET}

    def way_back(self, browser, claims, **form):
        """The address at which a test client comes back to the site."""
        self.claims = claims
        there = browser.post("/accounts/sso/", form)["Refresh"].removeprefix("0; url=")
        return httpx.get(there, trust_env=False).headers["Location"]

    def sign_in(self, browser, next="", **claims):
        return browser.get(self.way_back(browser, claims, next=next), follow=True)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == "/authorization":
            self._authorize(dict(parse_qsl(address.query)))
        elif address.path == "/userinfo":
            self._send(self.server.tokens[self.headers["Authorization"].removeprefix("Bearer ")])
        elif address.path == "/.well-known/openid-configuration":
            ends = {f"{n}_endpoint": f"{url}/{n}" for n in ("authorization", "token", "userinfo")}
            self._send({"issuer": url, "jwks_uri": f"{url}/keys", **ends})
        else:
            self._send({}, 404)

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, claims = self.server.grants.pop(sent["code"])
        digest = hashlib.sha256(sent.get("code_verifier", "").encode()).digest()
        proof = base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
        given = (sent["client_id"], sent["client_secret"], sent["redirect_uri"], proof)
        if given != (CLIENT, SECRET, asked["redirect_uri"], asked.get("code_challenge")):
            self._send({"error": "invalid_grant"}, 400)
            return
        self.server.tokens[token := secrets.token_hex()] = claims
        about = {"iss": self.server.url, "aud": CLIENT, "sub": claims["sub"]}
        about |= {"exp": int(time.time()) + 60, **self.server.id_token_changes}
        self._send(
            {"access_token": token, "id_token": jwt.encode(about, jwt.Key.load(SECRET, "HS256"))}
        )

    def _authorize(self, asked):
        answer = {"error": "access_denied"}
        if self.server.claims:
            answer = {"code": secrets.token_hex()}
            self.server.grants[answer["code"]] = asked, self.server.claims
        back = f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"
        self._send({}, 302, Location=back)

    def _send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
