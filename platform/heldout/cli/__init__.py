"""The `heldout` command. Each part imports Django or the grader only once it runs."""

import click

from heldout.cli.adduser import adduser
from heldout.cli.backup import backup, restore
from heldout.cli.bundles import export_bundle, import_bundle
from heldout.cli.create import create
from heldout.cli.demo import demo
from heldout.cli.manage import manage
from heldout.cli.passwords import passwords
from heldout.cli.score import score
from heldout.cli.serve import serve
from heldout.cli.try_pipeline import try_pipeline
from heldout.cli.worker import worker


@click.group(
    commands=[
        serve,
        demo,
        adduser,
        create,
        import_bundle,
        export_bundle,
        backup,
        restore,
        score,
        try_pipeline,
        worker,
        passwords,
        manage,
    ]
)
@click.version_option(package_name="heldout")
def main() -> None:
    """Competitions and autograding for machine-learning courses."""
