"""A whole workshop, on the instructor's phone, a projector and two students' phones."""

import re
import zipfile
from io import BytesIO

import httpx
import pandas as pd
from playwright.sync_api import expect

from heldout.demo.browser import Browser

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
WALL = {"viewport": {"width": 1024, "height": 768}}
HOSTILE = "<img src=x onerror=boom()>"
HEBREW = "צוות הינשוף"
SLUG = "lab-spiral"
NOTE_GLIDES = """() => {
    window.glided = [];
    document.querySelector("#board").addEventListener("transitionrun", ({target, propertyName}) => {
        if (propertyName === "transform") glided.push(target.querySelector(".team").textContent);
    });
}"""


def test_a_workshop_from_the_lobby_to_the_podium(site, new_device):
    *_, password, token = site.run("adduser", "host", "--instructor", "--token").stdout.split()
    instructor = new_device(**PHONE)
    create_workshop(instructor, "host", password)
    with site.api_with(token) as api:
        solution = solution_of(api)

    def predictions(public, private):
        """Right on those shares of the public and of the private rows."""
        place = solution.groupby("Usage").cumcount() / (len(solution) / 2)
        is_right = place < solution["Usage"].map({"Public": public, "Private": private})
        return solution["arm"].where(is_right, 1 - solution["arm"]).to_csv().encode()

    # The instructor is signed in on the projector, which must make no difference to it.
    wall = new_device(**WALL, storage_state=instructor.context.storage_state())
    wall.goto("/w/lab/projector/")
    expect(wall.locator("#lobby .qr svg")).to_be_visible()
    address = "http://" + wall.locator("#lobby .address").inner_text()
    ada, bo = join(new_device, address, HOSTILE), join(new_device, address, "Bo")
    others = [join_without_a_phone(site, address, name) for name in (HEBREW, "Last")]
    expect(wall.locator("#lobby li")).to_have_count(4)
    expect(wall.locator("#lobby li").get_by_text(HOSTILE)).to_be_visible()
    team_up_and_part(ada, bo)

    press(instructor, "Start")
    expect(wall.locator("#countdown b")).to_have_text(re.compile(r"4[45]:\d\d"))
    expect(wall.get_by_text("No scores yet")).to_be_visible()
    expect(wall.locator("#board .baseline")).to_have_count(3)
    for other, shares in zip(others, [(0.9, 0.9), (0.6, 0.6)], strict=True):
        other.upload(f"/c/{SLUG}/submit/", "theirs.csv", predictions(*shares))
    expect(wall.locator("#board .leader .team")).to_have_text(HEBREW)

    wall.evaluate(NOTE_GLIDES)
    upload(ada, predictions(public=0.99, private=0.7), "0.9900")
    leader = wall.locator("#board .new-leader")
    expect(leader).to_have_text(f"1{HOSTILE}New leader0.9900", timeout=2_000)
    wall.wait_for_function("name => window.glided.includes(name)", arg=HEBREW)
    expect(wall.locator("#chart .top")).to_have_text("0.9900")
    expect(wall.locator("#recent")).to_contain_text(HOSTILE)
    expect(wall.locator("img")).to_have_count(0)

    instructor.get_by_label("Announcement").fill("<b>Last</b> tries, please")
    press(instructor, "Send")
    expect(wall.locator("#announcement")).to_have_text("<b>Last</b> tries, please")

    press(instructor, "Freeze the board")
    upload(bo, predictions(public=0.85, private=0.95), "0.8500")
    expect(bo.locator("#status")).to_contain_text("Last</b> tries")
    press(instructor, "Pause")
    expect(wall.locator("#countdown b")).to_have_text("Paused")  # so it is newer than that score
    expect(wall.locator("#frozen")).to_be_visible()
    expect(wall.locator("body")).not_to_contain_text("0.8500")

    instructor.get_by_text("Reveal Two spirals").click()
    press(instructor, "Close it and begin")
    expect(wall.locator("#reveal .unknown")).to_have_count(4)
    expect(wall.locator("#announcement")).to_be_hidden()
    assert wall.locator("#reveal .caption span").bounding_box()["x"] > 0
    press(instructor, "Show rank 4")
    expect(wall.locator("#reveal .caption")).to_have_text("Laststays at rank 4")
    press(instructor, "Show rank 3")
    expect(wall.locator("#podium .taken")).to_contain_text(f"{HOSTILE}0.7000▼ 2 from rank 1")
    assert '"score":0.95' not in wall.request.get("/w/lab/projector/?json").text()
    press(instructor, "Show rank 2")
    wall.reload()
    expect(wall.locator("#podium .taken")).to_have_count(2)
    press(instructor, "Show the winner")
    winner = wall.locator("#podium.won [data-rank='1']")
    expect(winner).to_contain_text("Bo0.9500▲ 2 from rank 3")
    for path in ("leaderboard/?board=private", "leaderboard/", "submissions/"):
        bo.goto(f"/c/{SLUG}/{path}")
        expect(bo.locator("main")).not_to_contain_text(re.compile(r"0\.9500|▲"))

    press(instructor, "Finish")
    wall.reload()
    expect(winner).to_be_visible()
    wall.keyboard.press("ArrowRight")
    expect(wall.locator("#board .leader")).to_have_text("1Bo▲ 20.9500")
    for phone, move in [(bo, "▲ 2"), (ada, "▼ 2")]:
        phone.goto(f"/c/{SLUG}/leaderboard/?board=private")
        expect(phone.locator(".own")).to_contain_text(move)
        assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    wall.context.clear_cookies()
    expect(wall.get_by_text("This screen is signed out")).to_be_visible()


def test_the_projector_says_when_requests_hang_and_recovers(new_device):
    wall = new_device(**WALL, reduced_motion="reduce")
    wall.goto("/c/salaries/projector/")
    expect(wall.locator("#board .baseline").first).to_be_visible()
    assert wall.evaluate("document.getAnimations().length") == 0

    hanging = []
    wall.route("**/?json", lambda route: hanging.append(route))
    expect(wall.get_by_text("The site is not answering")).to_be_visible()
    assert len(hanging) <= 2  # the one that it gave up on, and the next
    wall.route("**/?json", lambda route: route.continue_())
    for route in hanging[1:]:
        route.continue_()
    expect(wall.get_by_text("The site is not answering")).to_be_hidden()


def test_a_long_board_behind_its_baselines_keeps_its_leaders_in_view(new_device):
    wall = new_device(**WALL, reduced_motion="reduce")
    answer = wall.request.get("/c/noisy-sine/projector/?json")
    screen, clock = answer.json(), {"Heldout-Time": answer.headers["heldout-time"]}
    [slide] = screen["slides"]
    baselines = [line for line in slide["lines"] if not line["rank"]]
    teams = [{"key": -n, "team": f"T{n}", "score": 1 + n / 10, "rank": n} for n in range(1, 30)]
    record = {"at": "2030-01-01T09:00:00Z", "team": "T1", "score": 1.1}
    slide |= {"lines": baselines + teams, "teams": len(teams), "records": [record]}
    screen["slides"] = [slide, slide | {"key": "next", "title": "Next"}]
    wall.route("**/?json", lambda route: route.fulfill(json=screen, headers=clock))
    wall.clock.install()
    wall.goto("/c/noisy-sine/projector/")
    expect(wall.locator("#chart .rung")).to_have_count(len(baselines) - 1)  # one is far off
    wall.keyboard.press("Space")
    wall.keyboard.press("ArrowDown")
    for name in ("T1", "T2", "T3"):
        expect(wall.locator("#board .pinned").get_by_text(name, exact=True)).to_be_visible()

    # A lead that is taken on another board is still news when that one comes up.
    screen["slides"][1] |= {"lines": [teams[5] | {"rank": 1}], "announcement": "Taken"}
    expect(wall.locator("#announcement")).to_have_text("Taken")
    wall.clock.fast_forward(30_000)
    wall.keyboard.press("ArrowRight")
    expect(wall.locator("#board .new-leader .team")).to_have_text("T6", timeout=2_000)


def create_workshop(instructor, name, password):
    instructor.goto("/admin/")
    instructor.get_by_label("Username").fill(name)
    instructor.get_by_label("Password").fill(password)
    press(instructor, "Sign in")
    instructor.get_by_role("link", name="New workshop").click()
    instructor.get_by_label("Name:").fill("Lab")
    instructor.get_by_label("Two spirals").check()
    press(instructor, "Save")
    expect(instructor.get_by_role("button", name="Start")).to_be_visible()


def solution_of(api):
    with zipfile.ZipFile(
        BytesIO(api.get(f"/challenges/{SLUG}/exports/challenge.zip").content)
    ) as z:
        (name,) = [name for name in z.namelist() if name.endswith("solution.csv")]
        return pd.read_csv(z.open(name), index_col="id")


def join(new_device, address, nickname):
    phone = new_device(**PHONE)
    phone.goto(address)
    phone.get_by_label("Nickname", exact=True).fill(nickname)
    press(phone, "Join")
    expect(phone.get_by_text("You are in")).to_be_visible()
    return phone


def join_without_a_phone(site, address, nickname):
    form = httpx.get(address, trust_env=False).headers["Location"]
    browser = Browser(site.url)
    browser.fill_in(form, {"nickname": nickname})
    return browser


def team_up_and_part(host, guest):
    host.get_by_role("link", name="Team").click()
    guest.goto(host.locator("#invitation").inner_text())
    press(guest, "Join the team")
    guest.goto("/w/lab/team/")
    expect(guest.get_by_text("2 of at most 3")).to_be_visible()
    guest.get_by_text("Leave the team").click()
    press(guest, "Leave")
    expect(guest.get_by_role("heading", name="Bo")).to_be_visible()


def upload(phone, content, score):
    phone.goto("/w/lab/")
    phone.get_by_role("link", name="Two spirals").click()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    phone.get_by_label("Drop your predictions here").set_input_files(file)
    expect(phone.locator(".public-score")).to_have_text(score)


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
