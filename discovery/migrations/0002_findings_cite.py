from django.db import migrations

FORWARD = """
CREATE FUNCTION discovery_finding_cites() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM discovery_finding WHERE id = NEW.id)
        AND NOT EXISTS (SELECT FROM discovery_citation WHERE finding_id = NEW.id) THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'a finding must cite a contribution';
    END IF;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER cites AFTER INSERT ON discovery_finding DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION discovery_finding_cites();
"""


class Migration(migrations.Migration):
    dependencies = [("discovery", "0001_schema")]
    operations = [migrations.RunSQL(FORWARD, "DROP FUNCTION discovery_finding_cites CASCADE")]
