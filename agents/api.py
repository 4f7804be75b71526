"""The JSON routes that control a user's own agent."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.controls import pause_agent, resume_agent, retry_agent
from agents.status import describe_agent
from network.api.shapes import Route, Shape

CONTROLS = {"pause": pause_agent, "resume": resume_agent, "retry": retry_agent}


class AgentStatus(Shape):
    paused = serializers.BooleanField()
    everyone_paused = serializers.BooleanField()
    set_aside = serializers.IntegerField(help_text="How much mail has failed three times and waits for a retry.")
    resting_until = serializers.DateTimeField(allow_null=True)
    resting_because = serializers.CharField()
    tokens_spent = serializers.IntegerField(allow_null=True)
    token_budget = serializers.IntegerField(allow_null=True)


class Agent(Route):
    @extend_schema(responses=AgentStatus)
    def get(self, request: Request) -> Response:
        return Response(AgentStatus(describe_agent(user=self.viewer)).data)


class Control(Route):
    control = ""

    @extend_schema(request=None, responses=AgentStatus)
    def post(self, request: Request) -> Response:
        CONTROLS[self.control](user=self.viewer)
        return Response(AgentStatus(describe_agent(user=self.viewer)).data)


urlpatterns = [
    path("agent/", Agent.as_view()),
    *(path(f"agent/{control}/", Control.as_view(control=control)) for control in CONTROLS),
]
