from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.design.choices import Choices
from grader.structure import SplitKind
from heldout.cli.building import announce, build_now, challenge_options, settings_of
from heldout.cli.site import choose_site, data_option, open_site, say

if TYPE_CHECKING:
    from grader.design.preview import Preview

_SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)


@click.command()
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--target", required=True, metavar="COLUMN", help="What students predict.")
@challenge_options
@click.option("--positive-class", metavar="LABEL", help="Of two classes.")
@click.option("--split", type=click.Choice(SplitKind, case_sensitive=False))
@click.option("--split-column", metavar="COLUMN", help="For a split by group or by time.")
@click.option("--public-share", type=_SHARE, help="Of the rows, such as 0.15.")
@click.option("--private-share", type=_SHARE, help="Of the rows, such as 0.15.")
@click.option("--keep", multiple=True, metavar="COLUMN", help="Publish it, though suspected.")
@click.option("--drop", multiple=True, metavar="COLUMN", help="Leave it out.")
@data_option
def create(
    table: Path,
    slug: str | None,
    title: str | None,
    draft: bool,
    owner: str | None,
    data: Path | None,
    **choices: Any,
) -> None:
    """Publish a challenge from one table. Repeat --keep and --drop for several columns."""
    open_site(choose_site(data))
    from challenges.authoring.ordering import from_table
    from grader.tables.table import TABLE_LIMIT

    def read() -> bytes:
        with table.open("rb") as file:
            return file.read(TABLE_LIMIT + 1)  # enough for the reader to refuse it

    settings = settings_of(slug, title, draft)
    build = build_now(lambda: from_table(table.name, Choices(**choices), settings), read, owner)
    assert build.report.preview is not None
    _show(build.report.preview)
    announce(build)


def _show(preview: Preview) -> None:
    from challenges.templatetags.heldout import score

    settled = preview.settled
    by = f" on “{settled.split_column}”" if settled.split_column else ""
    say(f"Task: {settled.task} of “{settled.target}”, ranked by {settled.metric}")
    say(
        f"Split: {settled.split}{by}, into {preview.train_rows:,} training, "
        f"{preview.public_rows:,} public and {preview.private_rows:,} private rows"
    )
    say(preview.resolution)
    say(f"Columns: {', '.join(each.name for each in preview.columns if each.published)}")
    for note in preview.outline.notes:
        say(note)
    for finding in preview.findings:
        say(finding.message if finding.mended else f"Warning: {finding.message}")
    if any(column.suspicion and not column.published for column in preview.columns):
        say("To publish a column that was left out, name it with --keep.")
    say("Baselines, on the public rows:")
    for baseline in preview.baselines:
        say(f"  {baseline.name}: {score(baseline.public)}")
