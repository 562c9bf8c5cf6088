import pytest


@pytest.fixture
def deployment(laptop):
    return laptop


def test_sigterm_hands_back_what_the_sites_own_worker_cannot_finish(laptop, room):
    with room.uploading():
        held = room.hold_pipeline()
        laptop.site.stop()
        assert laptop.site.process.returncode == 0
        assert laptop.ask("tries", held) == 0
        assert laptop.ask("workers") == 0
        assert laptop.site.output.endswith("Press Ctrl+C to stop.\n")
        laptop.site.start()
    room.check(refusals=[None])
