import os
import re
import subprocess

import httpx

from tests.running_site import COMMAND, free_port, wait_for


def test_a_simulated_class_competes_on_a_scratch_site(tmp_path):
    scratch, own_data, log = tmp_path / "scratch", tmp_path / "own", tmp_path / "demo.log"
    scratch.mkdir()
    environment = os.environ | {"TMPDIR": str(scratch), "HELDOUT_DATA": str(own_data)}
    # Nothing listens there, so a demo that used a real site's servers would never start.
    nowhere = f"127.0.0.1:{free_port()}"
    environment |= {"DATABASE_URL": f"postgres://{nowhere}/real", "REDIS_URL": f"redis://{nowhere}"}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    with log.open("w") as output, httpx.Client(trust_env=False) as instructor:
        command = [COMMAND, "demo", "--port", str(free_port())]
        demo = subprocess.Popen(command, env=environment, stdout=output, stderr=output)

        def printed(ending):
            return wait_for(lambda: re.search(rf"http\S+/{ending}", log.read_text()), 120)[0]

        def fill_in(address, **form):
            instructor.get(address)
            form["csrfmiddlewaretoken"] = instructor.cookies["heldout_csrf"]
            assert instructor.post(address, data=form).is_redirect

        def screen_with_scores():
            screen = httpx.get(printed("projector/") + "?json", trust_env=False).json()
            return all(slide["teams"] >= 2 for slide in screen["slides"]) and screen

        try:
            password = "quite a long one"
            fill_in(printed(r"setup/\S+"), username="me", password1=password, password2=password)
            fill_in(printed("controls/"), action="start")
            screen = wait_for(screen_with_scores, pause=0.3)
        finally:
            demo.terminate()
            demo.wait(timeout=40)

    assert screen["simulated"]
    assert screen["people"] == 24
    assert screen["invitation"]["code"]
    assert [slide["board"] for slide in screen["slides"]] == ["public", "public", "overall"]
    assert "Traceback" not in log.read_text()
    assert not own_data.exists()
    assert list(scratch.iterdir()) == []
