"""Checks stored data against the rules that no constraint can keep. Each query gives the ids that break one."""

from django.conf import settings
from django.db import connection

_WAITING = "('unread', 'set-aside')"
_LONG_AGO = "now() - %(patience)s * interval '1 second'"

CHECKS = {
    "R2: a delivery is numbered past its mailbox's counter": """
        SELECT d.id FROM network_delivery d JOIN network_mailbox m ON m.user_id = d.mailbox_id
        WHERE d.sequence > m.last_sequence""",
    "R3: a peer's mail is unread below the floor": """
        SELECT d.id FROM network_delivery d JOIN network_mailbox m ON m.user_id = d.mailbox_id
        WHERE d.outcome = 'unread' AND d.lane = 2 AND d.sequence <= m.floor""",
    "R5: a claim has no running wake": """
        SELECT m.user_id FROM network_mailbox m WHERE m.execution_id IS NOT NULL AND NOT EXISTS (
            SELECT FROM agents_wake w WHERE w.execution_id = m.execution_id AND w.user_id = m.user_id
            AND w.state = 'running')""",
    "R7: a mailbox with waiting mail will never wake": """
        SELECT m.user_id FROM network_mailbox m
        WHERE m.active AND NOT m.paused AND m.execution_id IS NULL AND EXISTS (
            SELECT FROM network_delivery d WHERE d.mailbox_id = m.user_id AND d.outcome = 'unread'
            AND d.due_at IS NOT NULL
            AND (m.due_at IS NULL OR m.due_at > greatest(d.due_at, m.resting_until, now())))""",
    "R7: an input never reached its agent": """
        SELECT i.id FROM network_input i WHERE i.sharing <> 'never' AND NOT EXISTS (
            SELECT FROM network_delivery d WHERE d.event_id = i.event_id AND d.mailbox_id = i.user_id)""",
    "R7: a prepared input has no offer": """
        SELECT i.id FROM network_input i JOIN network_delivery d ON d.event_id = i.event_id
        WHERE d.outcome = 'prepared' AND NOT EXISTS (SELECT FROM network_offer o WHERE o.input_id = i.id)""",
    "R7: a passage has two offers": """
        SELECT input_id FROM network_offer WHERE NOT withdrawn GROUP BY input_id, position HAVING count(*) > 1""",
    "R7: a reply or an ambient contribution never reached its recipient": """
        SELECT m.id FROM network_message m
        WHERE m.role <> 'direct' AND m.event_id IS NOT NULL AND m.recipient_id IS NOT NULL AND NOT EXISTS (
            SELECT FROM network_delivery d WHERE d.event_id = m.event_id AND d.mailbox_id = m.recipient_id)""",
    "R8: a lease ran out long ago": f"SELECT user_id FROM network_mailbox WHERE lease_expires_at < {_LONG_AGO}",
    "R9: a contribution was delivered and will never be reviewed": f"""
        SELECT c.id FROM network_contribution c
        JOIN discovery_interest i ON i.id = c.interest_id
        WHERE c.outcome = 'pending' AND c.event_id IS NOT NULL AND NOT EXISTS (
            SELECT FROM network_delivery d WHERE d.event_id = c.event_id AND d.outcome IN {_WAITING})""",
    "R10: an interest was settled as sent or held, with no message": """
        SELECT i.id FROM discovery_interest i JOIN network_delivery d ON d.event_id = i.cause_id
        WHERE d.outcome IN ('sent', 'held')
        AND NOT EXISTS (SELECT FROM network_message m WHERE m.cause = i.cause_id)""",
    "R11: guidance was settled, and is in no note or in two": """
        SELECT e.id FROM network_delivery d JOIN network_event e ON e.id = d.event_id
        WHERE d.outcome = 'noted' AND 1 <> (
            SELECT count(*) FROM network_event n
            WHERE n.subject = e.subject AND n.kind = 'note-rewritten' AND e.id = ANY(n.sources))""",
    "R16: a request was paired with a user and never delivered": """
        SELECT p.id FROM network_pairing p JOIN network_request r ON r.id = p.request_id WHERE NOT EXISTS (
            SELECT FROM network_delivery d WHERE d.event_id = r.event_id AND d.mailbox_id = p.user_id)""",
    "R16: an offer was sent to one interest twice": """
        SELECT offer_id FROM network_contribution
        WHERE event_id IS NOT NULL AND offer_id IS NOT NULL AND reason <> 'below-floor'
        GROUP BY offer_id, interest_id HAVING count(*) > 1""",
    "R17: a finding cites nothing that was delivered to its user": """
        SELECT f.id FROM discovery_finding f WHERE NOT EXISTS (
            SELECT FROM discovery_citation c JOIN network_contribution s ON s.id = c.contribution_id
            JOIN network_delivery d ON d.event_id = s.event_id AND d.mailbox_id = f.user_id
            WHERE c.finding_id = f.id)""",
    "R18: the same words began two findings of one interest": """
        SELECT f.interest_id FROM discovery_finding f, LATERAL (
            SELECT gist FROM discovery_citation WHERE finding_id = f.id ORDER BY id LIMIT 1) first
        GROUP BY f.interest_id, first.gist HAVING count(*) > 1""",
    "R19: someone passed on another user's offer": """
        SELECT c.id FROM network_contribution c JOIN network_offer o ON o.id = c.offer_id
        WHERE o.user_id <> c.author_id""",
    "R22: a retired user's words remain": """
        SELECT u.id FROM network_user u WHERE u.status = 'retired' AND (
            u.display_name || u.email || u.private_context <> ''
            OR EXISTS (SELECT FROM network_event WHERE author_id = u.id AND text <> '')
            OR EXISTS (SELECT FROM network_message WHERE author_id = u.id AND text <> '')
            OR EXISTS (SELECT FROM network_contribution WHERE author_id = u.id AND text <> '')
            OR EXISTS (SELECT FROM network_request WHERE user_id = u.id AND text <> '')
            OR EXISTS (SELECT FROM network_input WHERE user_id = u.id))""",
    "P4: a `never` input has an offer": """
        SELECT o.id FROM network_offer o JOIN network_input i ON i.id = o.input_id
        WHERE i.sharing = 'never' AND NOT o.withdrawn""",
    "P4: a request is open for an interest that is not, or is never shared": """
        SELECT r.id FROM network_request r LEFT JOIN discovery_interest i ON i.id = r.interest_id
        WHERE r.state = 'open' AND (i.id IS NULL OR i.state <> 'open' OR i.sharing = 'never')""",
}


def audit() -> dict[str, list[str]]:
    """The broken rules, each with the ids of the rows that break it. Each check is one statement, so Lucid may run."""
    broken = {}
    with connection.cursor() as cursor:
        for rule, query in CHECKS.items():
            cursor.execute(query, {"patience": settings.LUCID_LEASE_SECONDS})
            if ids := [str(row[0]) for row in cursor.fetchall()]:
                broken[rule] = ids
    return broken
