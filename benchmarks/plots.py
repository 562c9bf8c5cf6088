"""Upload to score on a real site: at rest, and while a room opens plots that are not yet drawn.

Run: python -m benchmarks.plots [PLOTS]
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from random import Random

import httpx
import numpy as np

from tests.running_site import RunningSite, outcome, upload

SLUG = "spiral"
_UPLOADS_EACH = 15


def main(plots: int) -> None:
    with tempfile.TemporaryDirectory() as folder, RunningSite(Path(folder)) as site:
        students = [site.api(f"student{number}") for number in range(8 + plots // 60)]
        file = students[0].get(f"/challenges/{SLUG}/files/sample_submission.csv").content
        senders = iter([api for api in students for _ in range(_UPLOADS_EACH)])

        def send() -> tuple[float, httpx.Client, int]:
            api, began = next(senders), time.perf_counter()
            outcome(api, number := upload(api, SLUG, file))
            return time.perf_counter() - began, api, number

        def open_plot(api: httpx.Client, address: str) -> None:
            """Asks again as a page does."""
            pauses, tries = Random(address), 0
            while (answer := api.get(address)).status_code == HTTPStatus.TOO_MANY_REQUESTS:
                tries += 1
                time.sleep(tries * pauses.uniform(1, 3))
            answer.raise_for_status()

        at_rest = [send() for _ in range(plots // 4)]
        wanted = [
            (api, f"/submissions/{number}/plots/{name}.png?dark={dark}")
            for _, api, number in at_rest
            for name in ("confusion", "predictions")
            for dark in ("true", "false")
        ]
        began, meanwhile = time.perf_counter(), []
        with ThreadPoolExecutor(len(wanted)) as room:
            opened = [room.submit(open_plot, *plot) for plot in wanted]
            while not all(plot.done() for plot in opened) and len(meanwhile) < 100:
                meanwhile.append(send())
                time.sleep(0.3)
            for plot in opened:
                plot.result()
        print(
            f"{len(wanted)} plots, all asked for at once, took {time.perf_counter() - began:.0f} s"
        )
    for name, sent in (("at rest", at_rest), ("meanwhile", meanwhile)):
        median, high = np.quantile([seconds for seconds, *_ in sent], [0.5, 0.95]) * 1000
        print(f"Upload to score {name}: median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
