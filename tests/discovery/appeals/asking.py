from datetime import timedelta

import time_machine
from django.utils import timezone

from discovery.appeals.choices import set_appeal
from discovery.appeals.projections import describe_showings
from discovery.appeals.showings import open_showings
from tests.cast import Dismissive, ask, settle

REQUEST = "I need to get a conference poster laminated by Friday."


def appeal(user, text=REQUEST):
    interest = ask(user, text)
    set_appeal(interest=interest, allowed=True)
    settle(Dismissive)
    return interest


def shown(user):
    return [showing.text for showing in describe_showings(open_showings(viewer=user))]


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))
