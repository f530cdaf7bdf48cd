"""The Flask app: its routes, who is let in, and the thread that keeps the reports up to date."""

import re
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from secrets import compare_digest
from typing import TYPE_CHECKING

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden, HTTPException

from grader.course.decisions.ledger import decision_paths
from grader.model.errors import GraderError
from grader.pipeline.graded_cohort import GradedCohort
from grader.review.forms import Posts
from grader.review.pages import Pages

MAX_REQUEST = 16_000_000  # bytes
# Each page has a policy of its own, but a browser takes this part only from a header.
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Any port, so that an SSH tunnel works. A web site could point any other name at this machine.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


def create_app(
    cohort: GradedCohort, tutor: str, token: str, fault: Callable[[], str] = str, hide_names: bool = False
) -> Flask:
    """`fault` says why the reports could not be brought up to date, if they could not."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.wsgi_app = Guard(app.wsgi_app, token)  # type: ignore[method-assign]
    pages = Pages(cohort, tutor, fault, hide_names)
    posts = Posts(cohort, tutor, pages)
    app.get("/")(pages.queue)
    app.get("/student/<page>")(pages.student)
    app.get("/next/<page>")(pages.next_unmarked)
    app.get("/tutors")(pages.tutors)
    app.get("/edit/<page>")(pages.edit)
    app.get("/together")(pages.together)
    app.get("/mistakes")(pages.mistakes)
    app.get("/cases")(pages.cases)
    app.get("/comments")(pages.comments)
    app.get("/suggestions")(pages.suggestions)
    app.get("/history")(pages.history)
    app.get("/<any('index.html', 'cases.html', 'grades.csv', 'results.json'):name>")(pages.report)
    app.get("/<any(students, staff):folder>/<name>")(pages.report)
    app.post("/preview")(posts.preview)
    app.post("/decide")(posts.decide)
    app.post("/run")(posts.run)
    app.post("/run/<name>")(posts.progress)
    app.post("/stop/<name>")(posts.stop)
    app.post("/names")(pages.toggle_names)

    @app.errorhandler(GraderError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> tuple[str | dict[str, str], int]:
        text, status = str(error), 400
        if isinstance(error, HTTPException):
            text, status = str(error.description), error.code or 500
        if request.method == "POST":
            return {"error": text}, status
        return pages.render("error.html", text=text), status

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app


if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIApplication, WSGIEnvironment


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


class Refresher:
    """A context in which `refresh` follows any change of the decisions. It is also called at the end."""

    def __init__(self, out: Path, refresh: Callable[[], object], seconds: float = 1) -> None:
        self.fault = ""  # why the last refresh failed
        self._out, self._refresh, self._seconds = out, refresh, seconds
        self._sizes: dict[Path, int] | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Refresher":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped.set()
        self._thread.join()
        self._catch_up()

    def _watch(self) -> None:
        while not self._stopped.wait(self._seconds * (10 if self.fault else 1)):
            self._catch_up()

    def _catch_up(self) -> None:
        try:
            sizes = {path: path.stat().st_size for path in decision_paths(self._out)}  # they only grow
            if sizes != self._sizes or self.fault:
                self._refresh()
            self._sizes, self.fault = sizes, ""
        except (GraderError, OSError) as error:
            self.fault = str(error)
