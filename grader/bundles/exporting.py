"""From a bundle to its files."""

from grader.bundles import names
from grader.bundles.bundle import Bundle
from grader.bundles.manifest import (
    FORMAT,
    BaselineTable,
    CustomMetricTable,
    Manifest,
    RulesTable,
    SplitTable,
)
from grader.bundles.text import plain_lines, slug_of
from grader.bundles.toml import write_toml
from grader.outcomes import InputError
from grader.rules import CustomMetric
from grader.structure import Structure
from grader.wording import quote


def to_files(bundle: Bundle) -> dict[str, bytes]:
    """The same bundle always gives the same bytes."""
    for name in bundle.attachments:
        if "/" in name or names.is_clutter(name):
            raise InputError(f"An import would pass over the file {quote(name)}. Rename it.")
    blueprint, manifest = bundle.blueprint, _manifest(bundle)
    custom = blueprint.rules.custom
    texts = {
        names.DESCRIPTION: blueprint.description,
        names.STARTER: blueprint.starter,
        names.METRIC: custom.source if custom else "",
    }
    files = {
        names.MANIFEST: write_toml(manifest),
        **{name: plain_lines(text).encode() for name, text in texts.items() if text},
        names.TRAIN: blueprint.train,
        names.TEST: blueprint.test,
        names.SOLUTION: blueprint.solution,
        **({names.KEYS: keys} if (keys := blueprint.structure.keys) else {}),
        **{
            names.BASELINES + entry.file: baseline.predictions
            for entry, baseline in zip(manifest.baselines, blueprint.baselines, strict=True)
        },
        **{names.ATTACHMENTS + name: bundle.attachments[name] for name in manifest.files},
    }
    names.check_names(files)
    return files


def _manifest(bundle: Bundle) -> Manifest:
    blueprint, rules = bundle.blueprint, bundle.blueprint.rules
    return Manifest(
        format=FORMAT,
        slug=blueprint.slug,
        title=blueprint.title,
        summary=blueprint.summary,
        files=sorted(bundle.attachments),
        rules=RulesTable(
            task=rules.task,
            metrics=list(rules.metrics),
            positive_class=rules.positive_class,
            season=rules.season,
            max_clusters=rules.max_clusters,
            min_cluster_size=rules.min_cluster_size,
        ),
        split=_split_table(blueprint.structure),
        custom_metric=_custom_table(rules.custom) if rules.custom else None,
        settings={
            key: False if value is None else value for key, value in sorted(bundle.settings.items())
        },
        baselines=[
            BaselineTable(
                name=baseline.name,
                file=f"{place}-{slug_of(baseline.name) or 'baseline'}.csv",
                hint=baseline.hint,
            )
            for place, baseline in enumerate(blueprint.baselines, 1)
        ],
    )


def _split_table(structure: Structure) -> SplitTable | None:
    if not structure.kind:
        return None
    return SplitTable(by=structure.kind, column=structure.column, listed=bool(structure.keys))


def _custom_table(custom: CustomMetric) -> CustomMetricTable:
    return CustomMetricTable(
        title=custom.title, higher_is_better=custom.higher_is_better, takes=custom.takes
    )
