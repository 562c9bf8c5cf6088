from heldout.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.empty_site.urls"
