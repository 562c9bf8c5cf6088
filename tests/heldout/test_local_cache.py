from heldout.local_cache import SharedObjects


def test_what_was_used_longest_ago_makes_room():
    cache = SharedObjects("two at most", {"OPTIONS": {"MAX_ENTRIES": 2}})
    kept = cache.get_or_set("kept", list)
    cache.get_or_set("old", list)
    assert cache.get("kept") is kept
    cache.get_or_set("new", list)
    assert cache.get("kept") is kept
    assert cache.get("old") is None
