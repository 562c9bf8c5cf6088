"""`heldout import` and `heldout export`."""

from pathlib import Path

import click

from heldout.cli.building import announce, build_now, challenge_options, settings_of
from heldout.cli.site import (
    add_builtins,
    choose_site,
    data_option,
    find_challenge,
    open_site,
    refusing,
)


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@challenge_options
@data_option
def import_challenge(
    path: Path,
    slug: str | None,
    title: str | None,
    task: str | None,
    metric: str | None,
    draft: bool,
    owner: str | None,
    data: Path | None,
) -> None:
    """Publish a challenge from a folder or zip: an export, or a Kaggle competition."""
    open_site(choose_site(data))
    from challenges.authoring.ordering import from_bundle
    from grader import bundles

    def read() -> bytes:
        if path.is_dir():
            return bundles.pack(bundles.read_folder(path), compress=False)
        return path.read_bytes()

    name, settings = path.resolve().name, settings_of(slug, title, draft)
    announce(build_now(lambda: from_bundle(name, settings, task, metric), read, owner))


@click.command("export")
@click.argument("slug")
@click.argument("path", type=click.Path(path_type=Path))
@data_option
def export_challenge(slug: str, path: Path, data: Path | None) -> None:
    """Write a challenge to a folder, or to a zip if PATH ends in .zip. It holds the solution."""
    folder = choose_site(data)
    open_site(folder)
    add_builtins(folder)
    from challenges.authoring.bundling import bundle_of
    from grader import bundles

    with refusing():
        files = bundles.to_files(bundle_of(find_challenge(slug)))
        if path.suffix.lower() == ".zip":
            path.write_bytes(bundles.pack(files))
        else:
            bundles.write_folder(path, files)
    click.echo(f"Wrote {path}. It holds the solution, so keep it from students.")
