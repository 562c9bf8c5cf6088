"""Someone who uses the site within the test's own process, by its pages and by its API."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from heldout.accounts.models import User
from heldout.accounts.tokens import issue_token
from tests.toy import predictions, run_jobs


class Person:
    def __init__(self, name, **roles):
        self.browser, self.api, self.user = Client(), Client(), None
        if name:
            self.user = User.objects.create_user(name, **roles)
            self.token = issue_token(self.user, "tests")
            self.browser.force_login(self.user)
            self.api = Client(headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path):
        return self.api.get(f"/api/v1{path}")

    def post(self, path):
        return self.api.post(f"/api/v1{path}")

    def patch(self, path, **changes):
        return self.api.patch(f"/api/v1{path}", changes, content_type="application/json")

    def page(self, path):
        response = self.browser.get(path)
        assert response.status_code == 200
        return response.text

    def upload(self, content=None, slug="toy", name="mine.csv", to="submissions"):
        file = SimpleUploadedFile(name, predictions() if content is None else content)
        return self.api.post(f"/api/v1/challenges/{slug}/{to}", {"file": file})

    def send(self, content, **how):
        """The submission, once a worker has dealt with it."""
        response = self.upload(content, **how)
        assert response.status_code == 202, response.text
        run_jobs()
        return self.get(f"/submissions/{response.json()['id']}").json()

    def submit_form(self, path, **fields):
        """The page that they end up on, once the workers are done. Bytes are sent as files."""
        for name, value in fields.items():
            if isinstance(value, bytes):
                fields[name] = SimpleUploadedFile(f"{name}.csv", value)
        response = self.browser.post(path, fields)
        run_jobs()
        return (
            self.browser.get(response.url, follow=True) if response.status_code == 302 else response
        )

    def score(self, public, private=0):
        return self.send(predictions(public, private))

    def pick(self, submission, picked=True):
        return self.patch(f"/submissions/{submission['id']}", picked=picked)

    def board(self, board="public", slug="toy"):
        """(rank, team, score) for each team, without the baselines."""
        page = self.get(f"/challenges/{slug}/leaderboard?board={board}").json()
        items = page["items"]
        assert page["count"] == len(items)
        return [(row["rank"], row["team"], row["score"]) for row in items if not row["baseline"]]
