import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import challenges.models.attachment
import challenges.models.challenge
import challenges.models.cohort


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Cohort",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("slug", models.SlugField(unique=True)),
                (
                    "join_code",
                    models.CharField(
                        default=challenges.models.cohort.new_code, max_length=6, unique=True
                    ),
                ),
                (
                    "join_token",
                    models.CharField(
                        default=challenges.models.cohort.new_token, max_length=32, unique=True
                    ),
                ),
                ("locked", models.BooleanField(default=False)),
                ("members_only", models.BooleanField(default=True)),
                ("simulated", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="InstalledBuiltin",
            fields=[
                ("slug", models.SlugField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                ("seen_at", models.DateTimeField()),
                ("problem", models.TextField(blank=True)),
                ("libraries", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        error_messages={
                            "unique": "A challenge with this slug already exists. Choose another slug."
                        },
                        help_text="Its address: /c/SLUG/.",
                        unique=True,
                    ),
                ),
                (
                    "title",
                    models.CharField(help_text="What students see it called.", max_length=120),
                ),
                (
                    "summary",
                    models.CharField(
                        blank=True,
                        help_text="One sentence for the list of challenges.",
                        max_length=300,
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True,
                        help_text="In Markdown, with formulas between $ signs. For a picture, add it as an extra file and write ![what it shows](plot.png).",
                        max_length=100000,
                    ),
                ),
                (
                    "published",
                    models.BooleanField(
                        default=True,
                        help_text="Until then it is a draft, which only its instructors see.",
                    ),
                ),
                ("was_published", models.BooleanField(default=False, editable=False)),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Students see nothing of it before. Empty: at once.",
                        null=True,
                        validators=[challenges.models.challenge.validate_year],
                    ),
                ),
                (
                    "closes_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Later uploads are scored for practice. Empty: never.",
                        null=True,
                        validators=[challenges.models.challenge.validate_year],
                    ),
                ),
                (
                    "reveal_at_close",
                    models.BooleanField(
                        default=False,
                        help_text="Show the private board once the last deadline has passed, extensions included. A reveal cannot be undone.",
                    ),
                ),
                (
                    "frozen_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="From then until the reveal, the public board stands still, and each team sees only its own new scores. Empty: never.",
                        null=True,
                        validators=[challenges.models.challenge.validate_year],
                        verbose_name="freezes at",
                    ),
                ),
                ("paused", models.BooleanField(default=False, editable=False)),
                ("time_left", models.DurationField(editable=False, null=True)),
                ("announcement", models.CharField(blank=True, max_length=300)),
                ("reveal_began_at", models.DateTimeField(editable=False, null=True)),
                ("revealed_rank", models.PositiveIntegerField(editable=False, null=True)),
                ("revealed_at", models.DateTimeField(editable=False, null=True)),
                (
                    "daily_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        default=20,
                        help_text="Submissions per team and day. Rejected files do not count. Empty: no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "cooldown",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Seconds that a team waits between two submissions.",
                        validators=[django.core.validators.MaxValueValidator(86400)],
                    ),
                ),
                (
                    "team_size",
                    models.PositiveSmallIntegerField(
                        default=4,
                        help_text="The most people in one team. With 1, everyone works alone.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "board_shows",
                    models.CharField(
                        choices=[
                            ("names", "Teams' names"),
                            ("pseudonyms", "Pseudonyms"),
                            ("nothing", "Nothing: the boards are hidden"),
                        ],
                        default="names",
                        help_text="What students see of each other. They always see their own scores.",
                        max_length=20,
                    ),
                ),
                (
                    "final_picks",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="How many of a team's submissions count for the private board.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "accepts",
                    models.CharField(
                        choices=[
                            ("both", "Predictions and pipelines"),
                            ("predictions", "Predictions only"),
                            ("pipelines", "Pipelines only, with the test file hidden"),
                        ],
                        default="both",
                        help_text="A pipeline is a model that the site fits and runs in its sandbox.",
                        max_length=20,
                    ),
                ),
                (
                    "time_limit",
                    models.PositiveSmallIntegerField(
                        default=60,
                        help_text="Seconds for a pipeline to fit and predict.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1800),
                        ],
                    ),
                ),
                (
                    "starter",
                    models.TextField(
                        blank=True,
                        help_text="The pipeline that the editor opens with. Empty: one that suits any table.",
                        max_length=100000,
                    ),
                ),
                ("recipe", models.SlugField(blank=True, db_index=False, editable=False)),
                ("train", models.FileField(editable=False, upload_to="")),
                ("test", models.FileField(editable=False, upload_to="")),
                ("sample", models.FileField(editable=False, upload_to="")),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "cohort",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="challenges.cohort",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Build",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("table", "Table"),
                            ("import", "Import"),
                            ("copy", "Copy"),
                            ("revise", "New scoring"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("upload", models.FileField(blank=True, upload_to="")),
                (
                    "started_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="started"),
                ),
                ("seed", models.UUIDField(default=uuid.uuid4)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("rejected", "Rejected"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("order_json", models.JSONField(default=dict)),
                ("report_json", models.JSONField(default=dict)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "challenge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="builds",
                        to="challenges.challenge",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="challenges.challenge",
                    ),
                ),
            ],
            options={
                "verbose_name": "upload",
            },
        ),
        migrations.CreateModel(
            name="Board",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("public", "Public"), ("live", "Live"), ("private", "Private")],
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveBigIntegerField(default=0)),
                ("size", models.PositiveIntegerField(default=0)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="boards",
                        to="challenges.challenge",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        max_length=200, validators=[challenges.models.attachment.validate_name]
                    ),
                ),
                ("file", models.FileField(editable=False, upload_to="")),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="challenges.challenge",
                    ),
                ),
            ],
            options={
                "verbose_name": "extra file",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Assistantship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assistantships",
                        to="challenges.challenge",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
                ),
                ("by", models.CharField(max_length=150, verbose_name="who")),
                ("text", models.TextField(verbose_name="what")),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="challenges.challenge",
                    ),
                ),
            ],
            options={
                "verbose_name": "log entry",
                "verbose_name_plural": "log",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("score", "Score"),
                            ("run", "Run"),
                            ("rescore", "Rescore"),
                            ("build", "Build"),
                        ],
                        max_length=20,
                    ),
                ),
                ("subject_id", models.PositiveBigIntegerField()),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("files", "Predictions"),
                            ("pipelines", "Pipelines"),
                            ("builds", "New challenges"),
                        ],
                        default="files",
                        max_length=20,
                    ),
                ),
                ("owner_id", models.PositiveBigIntegerField(db_index=True, null=True)),
                ("most_seconds", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "available_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("claims", models.PositiveIntegerField(default=0)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "challenge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="challenges.challenge",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("student", "Student"), ("instructor", "Instructor")],
                        default="student",
                        max_length=20,
                    ),
                ),
                ("nickname", models.CharField(blank=True, max_length=150)),
                ("nickname_key", models.CharField(blank=True, max_length=200)),
                (
                    "cohort",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="challenges.cohort",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("solution", models.FileField(upload_to="")),
                ("task", models.CharField(max_length=40)),
                ("metric_names", models.JSONField()),
                ("custom_metric", models.JSONField(null=True)),
                ("positive_class", models.TextField(blank=True)),
                ("season", models.PositiveIntegerField()),
                ("max_clusters", models.PositiveIntegerField()),
                ("min_cluster_size", models.PositiveIntegerField(null=True)),
                ("id_column", models.TextField()),
                ("target", models.TextField()),
                ("train_rows", models.PositiveIntegerField()),
                ("test_rows", models.PositiveIntegerField()),
                ("public_rows", models.PositiveIntegerField()),
                ("private_rows", models.PositiveIntegerField()),
                ("upload_limit", models.PositiveBigIntegerField()),
                (
                    "challenge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="challenges.challenge",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="challenge",
            name="revision",
            field=models.OneToOneField(
                editable=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="challenges.revision",
            ),
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("received_at", models.DateTimeField()),
                ("scored_at", models.DateTimeField(editable=False, null=True)),
                ("late", models.BooleanField(default=False)),
                ("filename", models.CharField(max_length=255)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("predictions", "Predictions"),
                            ("pipeline", "Pipeline"),
                            ("check", "Check"),
                        ],
                        default="predictions",
                        max_length=20,
                    ),
                ),
                ("upload", models.FileField(upload_to="")),
                ("predictions", models.FileField(blank=True, upload_to="")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("scored", "Scored"),
                            ("checked", "Checked"),
                            ("rejected", "Rejected"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("fault", models.TextField(blank=True)),
                ("forfeited", models.BooleanField(default=False)),
                ("extra", models.BooleanField(default=False)),
                ("picked", models.BooleanField(default=False)),
                (
                    "disqualified",
                    models.BooleanField(
                        default=False,
                        help_text="Takes it off the boards, where the team's next best stands in. Its attempt stays used.",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("public", models.FloatField(null=True)),
                ("private", models.FloatField(null=True)),
                ("public_metrics", models.JSONField(default=dict)),
                ("private_metrics", models.JSONField(default=dict)),
                ("notes", models.JSONField(default=list)),
                ("private_fault", models.TextField(blank=True)),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="challenges.revision",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="challenges.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("verdict", models.CharField(max_length=20)),
                ("traceback", models.TextField(blank=True)),
                ("output", models.TextField(blank=True)),
                ("seconds", models.FloatField(null=True)),
                ("training_metrics", models.JSONField(null=True)),
                ("notes", models.JSONField(default=list)),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="run",
                        to="challenges.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="As the boards show it.", max_length=150)),
                ("name_key", models.CharField(editable=False, max_length=200)),
                ("pseudonym", models.CharField(blank=True, editable=False, max_length=60)),
                (
                    "invite",
                    models.CharField(
                        db_index=True,
                        default=challenges.models.cohort.new_token,
                        editable=False,
                        max_length=32,
                    ),
                ),
                ("name_locked", models.BooleanField(default=False, editable=False)),
                ("merged", models.BooleanField(default=False, editable=False)),
                ("is_baseline", models.BooleanField(default=False)),
                (
                    "hint",
                    models.TextField(
                        blank=True,
                        help_text="How to get past this baseline, in Markdown.",
                        max_length=2000,
                    ),
                ),
                (
                    "extended_until",
                    models.DateTimeField(
                        blank=True,
                        help_text="This team's own deadline, if later than the challenge's.",
                        null=True,
                        validators=[challenges.models.challenge.validate_year],
                    ),
                ),
                (
                    "extra_attempts",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="In all, not per day. One is used when the team submits past the daily limit.",
                        validators=[django.core.validators.MaxValueValidator(10000)],
                    ),
                ),
                (
                    "disqualified",
                    models.BooleanField(
                        default=False,
                        help_text="Takes the team off the boards. Nothing is deleted, so this can be undone.",
                    ),
                ),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="challenges.challenge",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="submission",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to="challenges.team",
            ),
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("loss", models.FloatField()),
                ("received_at", models.DateTimeField()),
                ("metrics", models.JSONField()),
                ("entries", models.PositiveIntegerField()),
                ("ranked", models.BooleanField()),
                (
                    "board",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="challenges.board",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="challenges.submission",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="challenges.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="challenges.challenge",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="challenges.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Departure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="departures",
                        to="challenges.team",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="board",
            constraint=models.UniqueConstraint(fields=("challenge", "kind"), name="one_of_a_kind"),
        ),
        migrations.AddConstraint(
            model_name="attachment",
            constraint=models.UniqueConstraint(
                fields=("challenge", "name"), name="one_file_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="assistantship",
            constraint=models.UniqueConstraint(fields=("challenge", "user"), name="assists_once"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("kind", "subject_id"), name="one_job_each"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("cohort", "user"), name="one_role_each"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("nickname_key", ""), _negated=True),
                fields=("cohort", "nickname_key"),
                name="no_look_alike_nicknames",
            ),
        ),
        migrations.AddConstraint(
            model_name="challenge",
            constraint=models.CheckConstraint(
                condition=models.Q(("opens_at__lte", models.F("closes_at"))),
                name="opens_before_it_closes",
                violation_error_message="A challenge cannot close before it opens.",
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                fields=("submission", "revision"), name="scored_once"
            ),
        ),
        migrations.AddIndex(
            model_name="team",
            index=models.Index(
                fields=["challenge", "pseudonym"], name="challenges__challen_f1aa0d_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(
                fields=("challenge", "name_key"), name="no_look_alike_teams"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=["team", "received_at"], name="challenges__team_id_fee0b4_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=["user", "received_at"], name="challenges__user_id_acfbc3_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("picked", False),
                    models.Q(("late", False), ("status", "scored")),
                    _connector="OR",
                ),
                name="picks_are_scored_and_on_time",
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                fields=["board", "loss", "received_at", "submission", "ranked"],
                name="challenges__board_i_6977e1_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("team", "board"), name="one_standing_each"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                fields=("user", "challenge"), name="one_team_per_challenge"
            ),
        ),
    ]
