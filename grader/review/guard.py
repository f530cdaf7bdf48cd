"""Who is let in: a browser on this machine that has the link, and only from the app's own pages."""

import re
from collections.abc import Iterable
from secrets import compare_digest
from typing import TYPE_CHECKING

from werkzeug.exceptions import Forbidden

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIApplication, WSGIEnvironment

# Any port, so that an SSH tunnel works. A web site could point any other name at this machine.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


class Guard:
    """The token is the first part of every path. A cookie would also go to other servers on this machine."""

    def __init__(self, app: "WSGIApplication", token: str) -> None:
        self._app, self._token = app, token

    def __call__(self, environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        token, _, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if refusal := self._refusal(environ, token):
            return Forbidden(refusal)(environ, start_response)
        return self._app({**environ, "SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{path}"}, start_response)

    def _refusal(self, environ: "WSGIEnvironment", token: str) -> str | None:
        host, origin = environ.get("HTTP_HOST", ""), environ.get("HTTP_ORIGIN")
        only_reads = environ["REQUEST_METHOD"] in ("GET", "HEAD")
        if not _OWN_HOST.fullmatch(host):
            return "This app answers only at 127.0.0.1 and localhost."
        if not compare_digest(token.encode(), self._token.encode()):
            return "Open the link that grader review printed. It is new each time the app starts."
        if origin != f"http://{host}" and not (only_reads and origin is None):
            return "This request did not come from the app's own pages."
        return None
