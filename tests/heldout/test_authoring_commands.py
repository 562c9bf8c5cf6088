import io
import tomllib
import zipfile

from tests.running_site import outcome, upload, wait_for
from tests.tables import orchard


def test_a_table_is_published_exported_and_imported_while_the_site_runs(site, tmp_path):
    table, folder = tmp_path / "orchard.csv", tmp_path / "exported"
    table.write_bytes(orchard())
    made = site.run("create", table, "--target", "ripe", "--slug", "apples", "--drop", "colour")
    assert made.returncode == 0, made.stderr
    assert '"crate" is left out' in made.stdout

    assert site.run("export", "apples", folder).returncode == 0
    assert tomllib.loads((folder / "challenge.toml").read_text())["slug"] == "apples"
    taken = site.run("import", folder)
    assert (taken.returncode, "already exists" in taken.stderr) == (2, True)
    assert site.run("import", folder, "--slug", "pears").returncode == 0

    with site.api("grower") as api:
        train = api.get("/challenges/pears/files/train.csv").content
        assert train == api.get("/challenges/apples/files/train.csv").content
        assert train.startswith(b"id,weight,ripe\n")
        sample = api.get("/challenges/pears/files/sample_submission.csv").content
        assert outcome(api, upload(api, "pears", sample))["status"] == "scored"


def test_an_instructor_sends_a_large_table_with_a_token(site):
    with site.api("teacher", "--instructor") as api:
        form = {"target": "ripe", "slug": "large", "published": "false"}
        build = api.post("/challenges", data=form, files={"file": orchard(60_000)}).json()
        wait_for(lambda: api.get(f"/builds/{build['id']}").json()["status"] == "done")
        export = api.get("/challenges/large/exports/challenge.zip")
        assert "solution.csv" in zipfile.ZipFile(io.BytesIO(export.content)).namelist()
