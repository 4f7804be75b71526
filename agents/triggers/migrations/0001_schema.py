import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

# Both are written by the database so that they commit with their cause, whoever brings that about.
FORWARD = """
CREATE FUNCTION triggers_note_sightings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO triggers_sighting (trigger_id, event_id)
    SELECT id, NEW.id FROM triggers_trigger
    WHERE user_id = NEW.author_id AND NOT paused AND id IS DISTINCT FROM NEW.subject AND (
        event_type = NEW.kind
        OR NEW.kind = 'webhook-received' AND event_type = NEW.payload ->> 'type'
            AND event_type NOT IN ('finding-reported', 'trigger-completed'));
    RETURN NULL;
END $$;
CREATE TRIGGER note_sightings AFTER INSERT ON network_event FOR EACH ROW
    WHEN (NEW.kind IN ('finding-reported', 'webhook-received', 'trigger-completed'))
    EXECUTE FUNCTION triggers_note_sightings();

CREATE FUNCTION triggers_plan_again() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE triggers_trigger SET due_at = created_at WHERE user_id = NEW.id AND due_at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER plan_again AFTER UPDATE ON network_user FOR EACH ROW
    WHEN (NEW.time_zone <> OLD.time_zone) EXECUTE FUNCTION triggers_plan_again();
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("discovery", "0002_findings_cite"),
        ("network", "0002_append_only_events"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Trigger",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField()),
                ("paused", models.BooleanField(default=False)),
                (
                    "cron",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), default=list, size=None),
                ),
                ("at", models.DateTimeField(help_text="The moment of a one-off.", null=True)),
                ("event_type", models.CharField(blank=True)),
                ("condition", models.JSONField(default=dict)),
                ("intent", models.TextField(blank=True)),
                (
                    "deed",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("check", "ask around again about an interest"),
                            ("check-all", "ask around again about every open interest"),
                            ("keep", "keep the event among what you have told it"),
                            ("brief", "write you a brief of findings"),
                            ("notify", "notify you"),
                        ],
                        help_text="Empty if the intent was not understood.",
                    ),
                ),
                (
                    "reader",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("local", ""),
                            ("model", "The language model read your words."),
                            (
                                "fallback",
                                "The language model was not available, so simple rules read your words. Save again to retry.",
                            ),
                            ("user", "You chose this yourself."),
                        ],
                    ),
                ),
                (
                    "sharing",
                    models.CharField(
                        choices=[("auto", "Auto"), ("ask", "Ask"), ("never", "Never")],
                        default="never",
                        help_text="Of the inputs that it keeps.",
                    ),
                ),
                ("script", models.CharField(blank=True)),
                ("time_zone", models.CharField(help_text="The user's, when `due_at` was worked out.")),
                (
                    "done_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="No slot up to this moment fires any more."
                    ),
                ),
                ("due_at", models.DateTimeField(help_text="When its schedule next needs a look.", null=True)),
                (
                    "resting_until",
                    models.DateTimeField(help_text="It has used up its hourly runs until then.", null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "interest",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="discovery.interest",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="triggers",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="network.event"
                    ),
                ),
                (
                    "trigger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sightings", to="triggers.trigger"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("slot", models.DateTimeField(null=True)),
                (
                    "chain",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(),
                        default=list,
                        help_text="The triggers whose runs led to this one.",
                        size=None,
                    ),
                ),
                ("from_peer", models.BooleanField(default=False, help_text="Its chain began with a finding.")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                    ),
                ),
                (
                    "detail",
                    models.CharField(blank=True, help_text="A sentence for the user, with nobody's words in it."),
                ),
                ("output", models.TextField(blank=True, help_text="The start of what a script printed.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "firing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="network.event"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        help_text="What set it off.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="network.event",
                    ),
                ),
                (
                    "trigger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="triggers.trigger",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="trigger",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="trigger_due"),
        ),
        migrations.AddConstraint(
            model_name="trigger",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(models.Q(("cron", []), _negated=True), ("at__isnull", True), ("event_type", "")),
                    models.Q(("at__isnull", False), ("cron", []), ("event_type", "")),
                    models.Q(("at__isnull", True), ("cron", []), models.Q(("event_type", ""), _negated=True)),
                    _connector="OR",
                ),
                name="trigger_starts_one_way",
            ),
        ),
        migrations.AddConstraint(
            model_name="trigger",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("intent", ""), models.Q(("script", ""), _negated=True)),
                    models.Q(models.Q(("intent", ""), _negated=True), ("script", "")),
                    _connector="OR",
                ),
                name="trigger_runs_one_thing",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["trigger", "-created_at"], name="run_by_trigger"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("trigger", "slot"), name="slot_fires_once"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("trigger", "source"), name="event_fires_once"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(condition=models.Q(("outcome", "waiting")), fields=["trigger"], name="run_waiting"),
        ),
        migrations.RunSQL(FORWARD, "DROP FUNCTION triggers_note_sightings, triggers_plan_again CASCADE"),
    ]
