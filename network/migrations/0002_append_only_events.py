from django.db import migrations

# Only two kinds of event are ever removed outright: those that no user made, such as a feed's entries, and those
# of the development ingress's users, who are retired first.
FORWARD = """
CREATE FUNCTION network_event_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        IF NEW.text = '' AND NEW.payload = '{}' AND (NEW.key = OLD.key OR starts_with(NEW.key, 'erased:'))
            AND to_jsonb(NEW) - 'text' - 'payload' - 'key' = to_jsonb(OLD) - 'text' - 'payload' - 'key' THEN
            RETURN NEW;
        END IF;
    ELSIF OLD.author_id IS NULL
        OR EXISTS (SELECT FROM network_user WHERE id = OLD.author_id AND from_ingress AND status = 'retired') THEN
        RETURN OLD;
    END IF;
    RAISE integrity_constraint_violation USING MESSAGE = 'events are append-only';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON network_event
    FOR EACH ROW EXECUTE FUNCTION network_event_append_only();
"""


class Migration(migrations.Migration):
    dependencies = [("network", "0001_schema")]
    operations = [migrations.RunSQL(FORWARD, "DROP FUNCTION network_event_append_only CASCADE")]
