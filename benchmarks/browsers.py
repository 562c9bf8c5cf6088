"""Browsers for a load test: cookies, kept connections, forms and htmx's polling, and no more.

They share the site's cores, and a full HTTP client would cost as much as the site does.
"""

import asyncio
import html
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode, urljoin

PATIENCE = 60
_BOUNDARY = "benchmark"


class Failed(Exception):
    pass


@dataclass
class Tally:
    requests: int = 0
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Response:
    path: str
    status: int
    headers: dict[str, str]
    text: str

    def find(self, pattern: str) -> str:
        if found := re.search(pattern, self.text):
            return html.unescape(found[1])
        raise Failed(f"{self.path} lacks {pattern}")


@dataclass(frozen=True)
class Poll:
    """An element that keeps asking for its replacement."""

    path: str
    seconds: float
    headers: dict[str, str]

    @classmethod
    def within(cls, response: Response) -> Poll | None:
        trigger = re.search(r'hx-trigger="every (\d+)(m?s)"[^>]*', response.text)
        if trigger is None:
            return None
        tag = response.text[response.text.rfind("<", 0, trigger.start()) : trigger.end()]
        attributes = {k: html.unescape(v) for k, v in re.findall(r'([\w-]+)="([^"]*)"', tag)}
        headers = {"HX-Request": "true"}
        if etag := attributes.get("data-etag"):
            headers["If-None-Match"] = etag
        seconds = int(trigger[1]) / (1000 if trigger[2] == "ms" else 1)
        return cls(urljoin(response.path, attributes["hx-get"]), seconds, headers)


class Browser:
    def __init__(self, port: int, tally: Tally) -> None:
        self._port, self._tally = port, tally
        self._cookies = {"heldout_zone": "Europe/Paris"}
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def ask(self, path: str, headers: Mapping[str, str] = {}, body: bytes = b"") -> Response:
        """Follows redirects. A failure is tallied, raised and never tried again."""
        self._tally.requests += 1
        try:
            async with asyncio.timeout(PATIENCE):
                response = await self._exchange(path, headers, body)
            if response.status not in (200, 302, 304):
                raise Failed(f"status {response.status}")
        except (OSError, EOFError, Failed) as error:
            self._tally.failures.append(f"{path}: {error!r}")
            raise Failed(path) from error
        if response.status == 302:
            return await self.ask(urljoin(path, response.headers["location"]))
        return response

    async def send_form(self, page: Response, **fields: object) -> Response:
        body = urlencode({"csrfmiddlewaretoken": _csrf_token(page), **fields}).encode()
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return await self.ask(page.path, kind, body)

    async def drop_file(self, page: Response, content: str) -> Response:
        parts = {'"csrfmiddlewaretoken"': _csrf_token(page), '"file"; filename="mine.csv"': content}
        body = "".join(
            f"--{_BOUNDARY}\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n"
            for name, value in parts.items()
        )
        return await self.ask(
            page.find(r'id="upload"[^>]*hx-post="([^"]+)"'),
            {"HX-Request": "true", "Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"},
            f"{body}--{_BOUNDARY}--\r\n".encode(),
        )

    async def follow(self, shown: Response, head_start: float = 0, until: str = "") -> Response:
        """Poll as htmx does, until an answer stops asking or holds `until`. `head_start` is the
        share of the first interval that has passed."""
        while not (until and until in shown.text) and (poll := Poll.within(shown)):
            timer_began, head_start = time.monotonic() - head_start * poll.seconds, 0
            answer = None
            while answer is None or answer.status == 304:
                # A tick is dropped while a request is under way.
                await asyncio.sleep(poll.seconds - (time.monotonic() - timer_began) % poll.seconds)
                answer = await self.ask(poll.path, poll.headers)
            shown = answer
        return shown

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()

    async def _exchange(self, path: str, headers: Mapping[str, str], body: bytes) -> Response:
        reader, writer = await self._connection()
        sent = {
            "Host": f"127.0.0.1:{self._port}",
            "Cookie": "; ".join(f"{name}={value}" for name, value in self._cookies.items()),
            **({"Content-Length": len(body)} if body else {}),
            **headers,
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in sent.items())
        try:
            writer.write(
                f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body
            )
            response = await self._read(path, reader)
        except BaseException:
            writer.close()
            raise
        self._idle.append((reader, writer))
        return response

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer = self._idle.pop()
            if not reader.at_eof():
                return reader, writer
            writer.close()
        return await asyncio.open_connection("127.0.0.1", self._port)

    async def _read(self, path: str, reader: asyncio.StreamReader) -> Response:
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {}
        for line in lines:
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.strip().partition(";")[0].partition("=")
                self._cookies[cookie] = content
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        return Response(path, int(status.split()[1]), headers, body.decode())


def _csrf_token(page: Response) -> str:
    return page.find(r'name="csrfmiddlewaretoken" value="(\w+)"')
