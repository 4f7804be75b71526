from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

import pytest

from agents.triggers.schedules import Schedule, clean_cron
from network.refusals import Invalid


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def slots(cron, after, count, zone="Europe/Oslo"):
    return [f"{slot:%d %H:%M:%S}" for slot in islice(Schedule(cron, None, zone).slots(utc(after)), count)]


def test_expressions_merge_in_order_and_a_shared_slot_comes_once():
    found = slots(["0 9 * * MON", "0 9,18 * * MON-TUE"], "2031-01-05", 3)
    assert found == ["06 08:00:00", "06 17:00:00", "07 08:00:00"]


@pytest.mark.parametrize("cron", ["30 2 * * *", "0 30 2 * * *"])
def test_a_time_of_day_fires_once_on_both_days_that_clocks_change(cron):
    assert slots([cron], "2031-03-29", 3) == ["29 01:30:00", "30 01:00:00", "31 00:30:00"]
    assert slots([cron], "2031-10-25", 3) == ["25 00:30:00", "26 00:30:00", "27 01:30:00"]
    assert slots([cron], "2031-10-26T01:10", 1) == ["27 01:30:00"]


def test_an_hourly_schedule_keeps_its_pace_when_clocks_change():
    assert slots(["0 * * * *"], "2031-10-25T23:30", 3) == ["26 00:00:00", "26 01:00:00", "26 02:00:00"]
    assert slots(["0 * * * *"], "2031-03-29T23:30", 3) == ["30 00:00:00", "30 01:00:00", "30 02:00:00"]


@pytest.mark.parametrize("cron", ["*/7 * * * *", "30 2 * * *", "*/20 5 9 * * *", "0 0 1 1 *"])
@pytest.mark.parametrize("until", ["2031-10-26T00:30", "2031-10-26T01:10", "2031-10-27T08:05:20"])
def test_the_latest_slot_is_the_last_of_all_slots(cron, until):
    schedule, after = Schedule([cron], None, "Europe/Oslo"), utc(until) - timedelta(days=3)
    every = [None, *takewhile(lambda slot: slot <= utc(until), schedule.slots(after))]
    assert schedule.latest(after, utc(until)) == every[-1]


@pytest.mark.parametrize(
    ("cron", "cause"),
    [
        ("0 9 31 2 *", "no date has day-of-month 31 and month 2"),
        ("0 0 9 31 APR,JUN *", "no date has day-of-month 31 and month APR,JUN"),
        ("0 9 */31 * MON#2", "no date has day-of-month */31 and day-of-week MON#2"),
        ("61 9 * * *", "the minute field cannot be “61”"),
        ("0 9 * * ²L", "the day-of-week field"),
        ("0 9 * *", "needs five fields"),
        ("0 0 9 * * * 2031", "needs five fields"),
    ],
)
def test_a_refusal_names_the_fields(cron, cause):
    with pytest.raises(Invalid) as refused:
        clean_cron([cron])
    assert cause in refused.value.message


def test_rare_dates_and_shorthands_are_accepted():
    assert clean_cron(["0 9  29 2 *", "@daily", "0 0 * * *"]) == ["0 9 29 2 *", "0 0 * * *"]
