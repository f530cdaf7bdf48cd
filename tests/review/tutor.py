"""A tutor who uses the review app without a browser."""

import json
import re
from fractions import Fraction

from grader.course.decisions.actions import GiveMark
from grader.review.app import create_app

OWN = {"Origin": "http://localhost"}


class Tutor:
    def __init__(self, cohort, name="a"):
        self.opened = cohort.opened()
        self.client = create_app(self.opened, name, "token").test_client()

    def get(self, path=""):
        response = self.client.get(f"/token/{path}")
        assert response.status_code == 200, response.text
        return response.text

    def scope(self, student):
        """What a tab that shows this student would send."""
        return json.loads(re.search("data-scope='(.*?)'", self.get(f"student/{student}.html"))[1])

    def post(self, path, scope=(), **fields):
        return self.client.post(f"/token/{path}", json=dict(scope, **fields), headers=OWN).json

    def decide(self, student, **fields):
        return self.post("decide", self.scope(student), **fields)

    def queue(self, query=""):
        return re.findall(r'<th scope="row">.*?/student/(.*?)\.html', self.get(query))

    def finals(self):
        return {row.summary.id: row.summary.final for row in self.opened.rows()}

    def give_style(self, *students):
        self.opened.decide("b", GiveMark("style", Fraction()), students)
