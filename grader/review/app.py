"""The app's parts, put together."""

from collections.abc import Callable

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from grader.model.errors import GraderError
from grader.review.deciding import Deciding
from grader.review.desk import Desk
from grader.review.guard import Guard
from grader.review.pages import Pages

MAX_REQUEST = 16_000_000  # bytes
# Each page has a policy of its own, but a browser takes this part only from a header.
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(desk: Desk, tutor: str, token: str, fault: Callable[[], str] = str) -> Flask:
    """`fault` says why the reports could not be brought up to date, if they could not."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.wsgi_app = Guard(app.wsgi_app, token)  # type: ignore[method-assign]
    pages = Pages(desk, tutor, fault)
    deciding = Deciding(desk, tutor, pages)
    app.get("/")(pages.queue)
    app.get("/student/<page>")(pages.student)
    app.get("/edit/<page>")(pages.edit)
    app.get("/together")(pages.together)
    app.get("/mistakes")(pages.mistakes)
    app.get("/cases")(pages.cases)
    app.get("/comments")(pages.comments)
    app.get("/suggestions")(pages.suggestions)
    app.get("/history")(pages.history)
    app.get("/<any('index.html', 'cases.html', 'grades.csv', 'results.json'):name>")(pages.report)
    app.get("/<any(students, staff):folder>/<name>")(pages.report)
    app.post("/preview")(deciding.preview)
    app.post("/decide")(deciding.decide)
    app.post("/run")(deciding.run)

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
