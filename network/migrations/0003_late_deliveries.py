from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0002_append_only_events"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="delivery",
            name="delivery_unread",
        ),
        migrations.AddField(
            model_name="delivery",
            name="late",
            field=models.BooleanField(
                default=False, help_text="A new offer called for it, so no asker is waiting on it."
            ),
        ),
        migrations.AlterField(
            model_name="mailbox",
            name="urgent",
            field=models.BooleanField(default=False, help_text="Whether more than inputs and late mail is waiting."),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("outcome", "unread")),
                fields=["mailbox", "lane", "late", "sequence"],
                name="delivery_unread",
            ),
        ),
    ]
