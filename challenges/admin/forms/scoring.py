"""A challenge's metrics and solution."""

from typing import Any

from django import forms

from challenges.admin.forms.uploads import within_limit
from challenges.models import Revision
from grader.metrics import METRICS
from grader.rules import CUSTOM, DEFAULT_MIN_CLUSTER_SHARE, CustomMetric, Rules

_LARGEST = 10**9
_EXAMPLE = """\
class ParticipantVisibleError(Exception):
    pass


def score(solution, submission, row_id_column_name):
    ..."""


class ScoringForm(forms.Form):
    metric = forms.ChoiceField(
        label="Rank by", help_text="These take the kind of prediction that students already send."
    )
    beside = forms.MultipleChoiceField(
        label="Show beside it",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
        help_text="They change no rank.",
    )
    solution = forms.FileField(
        label="Corrected solution",
        required=False,
        validators=[within_limit],
        help_text="Download the current one above, and keep its ids and columns. Empty: no change.",
    )
    custom_title = forms.CharField(
        label="Name", required=False, max_length=40, help_text="As the boards show it."
    )
    custom_source = forms.CharField(
        label="Python source",
        required=False,
        max_length=100_000,
        widget=forms.Textarea({"class": "code", "placeholder": _EXAMPLE, "spellcheck": "false"}),
        help_text="As on Kaggle: score() gets two DataFrames and returns a float. Students see the "
        "message of a ParticipantVisibleError, and of no other error. It runs in the sandbox, and "
        "is tried on the sample submission when you save.",
    )
    custom_direction = forms.ChoiceField(
        label="Better is",
        choices=[("", "—"), ("higher", "Higher"), ("lower", "Lower")],
        required=False,
        help_text="Which way the boards are sorted.",
    )
    positive_class = forms.CharField(
        required=False,
        help_text="For precision, recall, F1 and probabilities of two classes. "
        "Empty: 1, true or yes, else the last class in sorted order.",
    )
    season = forms.IntegerField(
        min_value=1,
        max_value=_LARGEST,
        help_text="For MASE: how many rows back its naive forecast looks, as 24 for hourly data.",
    )
    max_clusters = forms.IntegerField(
        label="Most clusters", min_value=2, max_value=_LARGEST, help_text="For the silhouette."
    )
    min_cluster_size = forms.IntegerField(
        label="Smallest cluster",
        required=False,
        min_value=2,
        max_value=_LARGEST,
        help_text=f"For the silhouette, in test rows. Empty: {DEFAULT_MIN_CLUSTER_SHARE:.0%}.",
    )

    _OWN = ["custom_title", "custom_source", "custom_direction"]
    _PARTICULAR = ["positive_class", "season", "max_clusters", "min_cluster_size"]
    FIELDSETS = [
        (None, {"fields": ["metric", "beside", "solution"]}),
        ("A metric of your own", {"fields": _OWN}),
        ("For particular metrics", {"classes": ["collapse"], "fields": _PARTICULAR}),
    ]

    def __init__(self, revision: Revision, rules: Rules, **sent: Any) -> None:
        self._revision = revision
        initial = vars(rules) | {"metric": rules.metrics[0], "beside": rules.metrics[1:]}
        if own := rules.custom:
            direction = "higher" if own.higher_is_better else "lower"
            initial |= dict(zip(self._OWN, (own.title, own.source, direction), strict=True))
        super().__init__(**sent, initial=initial)
        stock = [(m.name, m.title) for m in METRICS.values() if m.takes is revision.metric.takes]
        self.fields["metric"].choices = [*stock, (CUSTOM, "A metric of your own")]  # type: ignore[attr-defined]
        self.fields["beside"].choices = stock  # type: ignore[attr-defined]

    def clean(self) -> None:
        chosen = self.cleaned_data
        if self.data.get("revision", str(self._revision.pk)) != str(self._revision.pk):
            raise forms.ValidationError(
                "The scoring has been changed since you opened this page. Look at that in another "
                "tab. Saving again replaces it."
            )
        if chosen.get("metric") == CUSTOM:
            for name in self._OWN:
                if chosen.get(name) == "":
                    self.add_error(name, "A metric of your own needs this.")
        elif chosen.get("custom_source") and not self._revision.custom_metric:
            self.add_error("metric", "Choose “A metric of your own”, or empty its source.")

    def rules(self) -> Rules:
        chosen = self.cleaned_data
        own = CustomMetric(
            title=chosen["custom_title"],
            source=chosen["custom_source"].replace("\r\n", "\n") + "\n",
            higher_is_better=chosen["custom_direction"] == "higher",
            takes=self._revision.metric.takes.name.lower(),
        )
        return Rules(
            task=self._revision.task,
            metrics=tuple(dict.fromkeys([chosen["metric"], *chosen["beside"]])),
            positive_class=chosen["positive_class"] or None,
            season=chosen["season"],
            max_clusters=chosen["max_clusters"],
            min_cluster_size=chosen["min_cluster_size"],
            custom=own if chosen["metric"] == CUSTOM else None,
        )
