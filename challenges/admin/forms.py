from typing import Any

from django import forms
from django.contrib.admin.widgets import AdminSplitDateTime

from challenges.models import Challenge
from grader.blueprint import Blueprint
from grader.metrics import METRICS
from grader.rules import DEFAULT_MAX_CLUSTERS, DEFAULT_MIN_CLUSTER_SHARE, Rules
from grader.tasks import TASKS

_METRIC_CHOICES = [(metric.name, metric.title) for metric in METRICS.values()]
_LARGEST = 10**9

METRIC_FIELDSETS = [
    ("Metrics", {"fields": ["metric", "beside"]}),
    (
        "For particular metrics",
        {
            "classes": ["collapse"],
            "fields": ["positive_class", "season", "max_clusters", "min_cluster_size"],
        },
    ),
]


class RulesForm(forms.Form):
    metric = forms.ChoiceField(
        label="Rank by",
        choices=[("", "The task's usual metric"), *_METRIC_CHOICES],
        required=False,
    )
    beside = forms.MultipleChoiceField(
        label="Show beside it",
        choices=_METRIC_CHOICES,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
        help_text="These must take the same kind of prediction as the metric that ranks.",
    )
    positive_class = forms.CharField(
        required=False,
        help_text="For precision, recall, F1 and probabilities of two classes. "
        "Empty: 1, true or yes, else the last class in sorted order.",
    )
    season = forms.IntegerField(
        initial=1,
        min_value=1,
        max_value=_LARGEST,
        help_text="For MASE: how many rows back its naive forecast looks, as 24 for hourly data.",
    )
    max_clusters = forms.IntegerField(
        label="Most clusters",
        initial=DEFAULT_MAX_CLUSTERS,
        min_value=2,
        max_value=_LARGEST,
        help_text="For the silhouette.",
    )
    min_cluster_size = forms.IntegerField(
        label="Smallest cluster",
        required=False,
        min_value=2,
        max_value=_LARGEST,
        help_text=f"For the silhouette, in test rows. Empty: {DEFAULT_MIN_CLUSTER_SHARE:.0%}.",
    )

    @staticmethod
    def initial_for(rules: Rules) -> dict[str, Any]:
        return vars(rules) | {"metric": rules.metrics[0], "beside": rules.metrics}

    def rules(self, task: str) -> Rules:
        chosen = self.cleaned_data
        first = [chosen["metric"]] if chosen["metric"] else TASKS[task].default_metrics
        return Rules(
            task=task,
            metrics=tuple(dict.fromkeys([*first, *chosen["beside"]])),
            positive_class=chosen["positive_class"] or None,
            season=chosen["season"],
            max_clusters=chosen["max_clusters"],
            min_cluster_size=chosen["min_cluster_size"],
        )


class NewChallengeForm(forms.ModelForm[Challenge], RulesForm):
    SETTINGS = [
        "published",
        "opens_at",
        "closes_at",
        "reveal_at_close",
        "daily_limit",
        "accepts",
        "time_limit",
    ]
    FIELDSETS = [
        (None, {"fields": ["title", "slug", "summary", "description"]}),
        ("Data", {"fields": ["task", "train_file", "test_file", "solution_file"]}),
        *METRIC_FIELDSETS,
        ("Rules", {"fields": SETTINGS}),
    ]

    task = forms.ChoiceField(choices=[(task.name, task.title) for task in TASKS.values()])
    train_file = forms.FileField(
        label="Training file", help_text="Students get this: the features and the target."
    )
    test_file = forms.FileField(
        help_text="An id column and the features, without the target. Students get it too, unless "
        "the challenge takes pipelines only."
    )
    solution_file = forms.FileField(
        label="Solution",
        help_text="This stays hidden: the test file's ids first, then the target, then Usage "
        "(Public, Private or Ignored). Without Usage, every row is public.",
    )

    class Meta:
        model = Challenge
        fields = [
            *["title", "slug", "summary", "description"],
            *["published", "opens_at", "closes_at", "reveal_at_close", "daily_limit"],
            *["accepts", "time_limit"],
        ]
        field_classes = dict.fromkeys(["opens_at", "closes_at"], forms.SplitDateTimeField)
        widgets = {
            "title": forms.TextInput({"class": "vTextField"}),
            "summary": forms.TextInput({"class": "vLargeTextField"}),
            "description": forms.Textarea({"class": "vLargeTextField", "rows": 6}),
            "opens_at": AdminSplitDateTime,
            "closes_at": AdminSplitDateTime,
        }

    def blueprint(self) -> Blueprint:
        chosen = self.cleaned_data
        return Blueprint(
            slug=chosen["slug"],
            title=chosen["title"],
            summary=chosen["summary"],
            description=chosen["description"],
            rules=self.rules(chosen["task"]),
            train=chosen["train_file"].read(),
            test=chosen["test_file"].read(),
            solution=chosen["solution_file"].read(),
        )

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.SETTINGS}
