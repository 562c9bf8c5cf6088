"""The whole job against a real `heldout serve`, with its Celery worker."""

import io
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pandas as pd
import pytest

from tests.running_site import outcome, upload, wait_for

SLUGS = ["diabetes", "weather", "page-views", "spiral", "clustering"]
SLUGS += ["penguins", "cpu-load", "noisy-sine", "blobs", "salaries"]
LINE = b"from sklearn.linear_model import LinearRegression\nmodel = LinearRegression()\n"


@pytest.fixture(scope="module")
def api(site):
    with site.api("main_job") as client:
        yield client


@pytest.fixture(scope="module")
def admin(site):
    with site.api("main_job_admin", "--admin") as client:
        yield client


def sample(api, slug):
    return api.get(f"/challenges/{slug}/files/sample_submission.csv").content


def test_the_first_start_says_where_the_site_is_and_how_to_sign_in(site):
    assert f"running at {site.url}/" in site.first_output
    assert re.search(rf"{site.url}/accounts/setup/\w+/", site.first_output)
    assert "WARNING" not in site.first_output
    for private in (site.data, site.data / "secret", site.data / "heldout.sqlite3"):
        assert private.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("slug", SLUGS)
def test_each_builtin_has_its_pages_and_a_sample_that_scores(site, api, slug):
    result = outcome(api, upload(api, slug, sample(api, slug)))
    assert result["status"] == "scored"
    rows = api.get(f"/challenges/{slug}/leaderboard").json()["items"]
    assert [row["score"] for row in rows if row["team"] == "main_job"] == [result["public_score"]]
    assert sum(row["baseline"] for row in rows) >= 3

    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as visitor:
        page = visitor.get(f"/c/{slug}/").text
        for address in re.findall(r'(?:src|<link[^>]* href)="([^"]+)"', page):
            assert address.startswith("/")
            assert visitor.get(address).status_code == 200


def test_a_model_beats_the_lowest_rung(api):
    def table(name):
        return pd.read_csv(io.BytesIO(api.get(f"/challenges/weather/files/{name}.csv").content))

    train, test = table("train"), table("test")
    test["max_temp"] = test["min_temp"] + (train["max_temp"] - train["min_temp"]).mean()
    result = outcome(api, upload(api, "weather", test.sample(frac=1, random_state=0).to_csv()))
    rows = api.get("/challenges/weather/leaderboard").json()["items"]
    lowest_rung = max(row["score"] for row in rows if row["baseline"])
    assert 3.5 < result["public_score"] < 5.5 < lowest_rung


def test_the_daily_limit_holds_under_simultaneous_uploads(site, admin):
    admin.patch("/challenges/spiral", json={"daily_limit": 5})
    with site.api("in_a_hurry") as api, ThreadPoolExecutor(30) as pool:
        files = {"file": ("mine.csv", sample(api, "spiral"))}
        sent = pool.map(
            lambda _: api.post("/challenges/spiral/submissions", files=files), range(30)
        )
        assert sorted(response.status_code for response in sent) == [202] * 5 + [429] * 25


def test_the_sweeper_reveals_a_challenge_at_its_close(api, admin):
    submission = outcome(api, upload(api, "page-views", sample(api, "page-views")))
    private = "/challenges/page-views/leaderboard?board=private"
    assert api.get(private).status_code == 403
    closing = {"closes_at": datetime.now(UTC).isoformat(), "reveal_at_close": True}
    admin.patch("/challenges/page-views", json=closing)
    wait_for(lambda: api.get(private).status_code == 200, pause=0.1)
    assert api.get(f"/submissions/{submission['id']}").json()["private_score"] > 0


def test_stalled_uploads_do_not_stall_the_site(site, api):
    start = (
        "POST /api/v1/challenges/diabetes/submissions HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: {api.headers['Authorization']}\r\nContent-Length: 9000\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
        'Content-Disposition: form-data; name="file"; filename="cut.csv"\r\n\r\nid,diabetes\n'
    )
    with ExitStack() as stalled:
        for _ in range(30):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            connection.sendall(start.encode())
        assert outcome(api, upload(api, "weather", sample(api, "weather")))["status"] == "scored"
    sent = api.get("/challenges/diabetes/submissions").json()["items"]
    assert "cut.csv" not in [submission["filename"] for submission in sent]


def test_slow_pipelines_hold_up_neither_files_nor_other_students(site, api, admin):
    admin.patch("/challenges/blobs", json={"time_limit": 1800})
    slow = b"import time; time.sleep(1700)"
    with site.api("sleeper") as sleeper:
        waiting = [upload(sleeper, "blobs", slow, "slow.py") for _ in range(4)]
        wait_for(lambda: sleeper.get(f"/submissions/{waiting[0]}").json()["status"] == "running")
        assert (
            outcome(sleeper, upload(sleeper, "blobs", sample(api, "blobs")))["status"] == "scored"
        )
        quick = outcome(api, upload(api, "noisy-sine", LINE, "line.py"))
        assert (quick["status"], quick["run"]["training_score"] > 0) == ("scored", True)
        assert sleeper.get(f"/submissions/{waiting[-1]}").json()["place_in_line"] == 3


def test_a_pipeline_cannot_read_the_sites_folder_or_its_tables(site, api):
    package = site.run(
        "manage", "shell", "-v0", "-c", "import challenges; print(*challenges.__path__)"
    )
    table = Path(package.stdout.strip(), "builtin", "data", "penguins.csv")
    private = [site.data / "secret", next(site.data.glob("files/challenges/*")), table]
    if "DATABASE_URL" not in site.environment:
        private.append(site.data / "heldout.sqlite3")
    for path in private:
        assert path.read_bytes()
        source = f"print(open({str(path)!r}, 'rb').read(20))".encode()
        result = outcome(api, upload(api, "penguins", source, "peek.py"))
        assert "PermissionError" in result["run"]["traceback"]


def test_heldout_try_fits_on_the_training_rows_and_records_nothing(site, api):
    (site.folder / "line.py").write_bytes(LINE + b"print('\\x1b[2Jhello')")
    tried = site.run("try", "line.py", "--challenge", "cpu-load")
    assert (tried.returncode, tried.stderr) == (0, "[2Jhello\n")
    assert re.search(r"training rows:\n  RMSE: \d", tried.stdout)

    refused = site.run("try", "line.py", "--challenge", "salaries")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "Error: " in refused.stderr


def test_the_built_in_lab_marks_any_accounts_functions(api):
    parts = api.get("/assignments/evaluating-models").json()["parts"]
    assert (parts[1]["slug"], parts[1]["points"]) == ("regression-metrics", 3)
    only_mae = b"def mae(y_true, y_pred):\n    return abs(y_true - y_pred).mean()\n"
    sent = api.post(
        "/assignments/evaluating-models/parts/regression-metrics/submissions",
        files={"file": ("metrics.py", only_mae)},
    )
    assert sent.status_code == 202
    result = outcome(api, sent.json()["id"])
    assert (result["status"], result["points"]) == ("scored", 1)
