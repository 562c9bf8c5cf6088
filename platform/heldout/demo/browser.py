"""As much of a browser as a simulated person needs: cookies, forms and one file."""

import secrets
from collections.abc import Mapping, Sequence
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.conf import settings

PATIENCE = 30


class Browser:
    """A refusal raises `OSError`, as a site that has stopped does."""

    def __init__(self, site_url: str) -> None:
        self._site_url = site_url
        self._cookies = CookieJar()
        # The site is on this machine, so no proxy from the environment applies.
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._cookies))

    def get(self, path: str) -> bytes:
        return self._send(Request(self._site_url + path))

    def fill_in(self, path: str, form: Mapping[str, str | int | Sequence[int]]) -> None:
        self.get(path)  # which hands out the CSRF cookie
        self._post(path, urlencode(form, doseq=True).encode(), "application/x-www-form-urlencoded")

    def upload(self, path: str, filename: str, content: bytes) -> None:
        boundary = secrets.token_hex()
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{filename}"'
        body = f"{head}\r\n\r\n".encode() + content + f"\r\n--{boundary}--\r\n".encode()
        self._post(path, body, f"multipart/form-data; boundary={boundary}")

    def _post(self, path: str, body: bytes, content_type: str) -> None:
        cookies = {cookie.name: cookie.value for cookie in self._cookies}
        token = cookies.get(settings.CSRF_COOKIE_NAME) or ""
        headers = {"Content-Type": content_type, "X-CSRFToken": token}
        self._send(Request(self._site_url + path, body, headers))

    def _send(self, request: Request) -> bytes:
        with self._opener.open(request, timeout=PATIENCE) as response:
            content: bytes = response.read()
        return content
