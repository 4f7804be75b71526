from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from agents.controls import pause_agent, resume_agent, retry_agent
from agents.pages.deeds import describe_deeds, describe_unfinished
from agents.status import describe_agent
from network.pages.views import PageRequest, action, page

_OPERATOR = " Whoever runs this Lucid can put that right."
_RESTING = {
    "budget-spent": "Your agent has used today’s allowance of tokens.",
    "bad-key": "The language model does not accept this Lucid’s key." + _OPERATOR,
    "no-model": "No language model has been chosen." + _OPERATOR,
    "no-tool-support": "The language model cannot do what Lucid needs." + _OPERATOR,
    "quota-spent": "This Lucid’s account with the language model has run out." + _OPERATOR,
    "rate-limited": "The language model is busy.",
    "timed-out": "The language model took too long to answer.",
    "no-connection": "The language model cannot be reached.",
}


@page
def activity(request: PageRequest) -> HttpResponse:
    agent = describe_agent(user=request.user)
    context = {
        "agent": agent,
        "why_resting": _RESTING.get(agent.resting_because, "Your agent ran into a problem."),
        "unfinished": describe_unfinished(viewer=request.user),
        "deeds": describe_deeds(viewer=request.user),
    }
    return render(request, "agents/activity.html", context)


@action
def retry(request: PageRequest) -> None:
    retry_agent(user=request.user)
    messages.success(request, "Your agent is trying again.")


@action
def pause(request: PageRequest) -> None:
    pause_agent(user=request.user)


@action
def resume(request: PageRequest) -> None:
    resume_agent(user=request.user)
