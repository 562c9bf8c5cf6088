from django.db import models

from grader.metrics import metrics_of
from grader.metrics.metric import Metric
from grader.rules import CustomMetric, Rules


class Revision(models.Model):
    """A solution and the rules to score by. Never changed: a challenge moves on to a new one."""

    # Empty only within the transaction that makes a challenge, which needs its revision first.
    challenge = models.ForeignKey("Challenge", models.CASCADE, null=True, related_name="revisions")
    solution = models.FileField()

    task = models.CharField(max_length=40)
    metric_names = models.JSONField()
    custom_metric = models.JSONField(null=True)
    positive_class = models.TextField(blank=True)
    season = models.PositiveIntegerField()
    max_clusters = models.PositiveIntegerField()
    min_cluster_size = models.PositiveIntegerField(null=True)

    id_column = models.TextField()
    target = models.TextField()
    train_rows = models.PositiveIntegerField()
    test_rows = models.PositiveIntegerField()
    public_rows = models.PositiveIntegerField()
    private_rows = models.PositiveIntegerField()
    upload_limit = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"Revision {self.pk}, by {self.metric.title}"

    @property
    def rules(self) -> Rules:
        return Rules(
            task=self.task,
            metrics=tuple(self.metric_names),
            positive_class=self.positive_class or None,
            season=self.season,
            max_clusters=self.max_clusters,
            min_cluster_size=self.min_cluster_size,
            custom=CustomMetric(**self.custom_metric) if self.custom_metric else None,
        )

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return metrics_of(self.rules)

    @property
    def metric(self) -> Metric:
        """The one that ranks."""
        return self.metrics[0]
