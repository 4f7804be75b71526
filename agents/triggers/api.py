from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.triggers import managing, models
from agents.triggers.managing import What, When
from agents.triggers.models import Deed
from agents.triggers.projections import STATES, TriggerView, describe_trigger, describe_triggers
from network.api.shapes import Choice, Route, Shape, Text, made, read
from network.models import Sharing
from network.refusals import Invalid

_ON = {
    "oneOf": [
        {"type": "string"},
        {
            "type": "object",
            "properties": {"type": {"type": "string"}, "condition": {"type": "object"}},
            "required": ["type"],
        },
    ]
}


@extend_schema_field(_ON)
class On(serializers.JSONField):
    """An event type, alone or with a condition."""


class TriggerWork(Shape):
    type = Text(help_text="`intent` or `script`.")
    intent = Text(required=False)
    path = Text(required=False, help_text="Of a script, within the operator's folder.")
    does = Text(required=False, help_text=f"Overrules what was understood: {', '.join(Deed.values)}.")
    interest_id = Text(required=False, help_text="Overrules which interest was understood: an id, or `all`.")
    sharing = Choice(Sharing.values, required=False, help_text="Of what it keeps. `never`, if left out.")


class NewTrigger(Shape):
    name = Text()
    cron = serializers.ListField(child=Text(), required=False, allow_null=True)
    at = serializers.CharField(required=False, allow_null=True, help_text="The moment of a one-off, in ISO 8601.")
    on = On(required=False, allow_null=True)
    condition = serializers.DictField(required=False, help_text="Beside an `on` that is only a type.")
    run = TriggerWork()
    key = Text(required=False, help_text="An idempotency key.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        # A condition under another name, passed over, would leave a trigger that fires on everything.
        if self.initial_data.keys() - self.fields.keys() - Trigger().fields.keys():
            raise serializers.ValidationError({"body": [f"The only fields are {', '.join(self.fields)}."]})
        if "condition" in attrs:
            if not isinstance(attrs.get("on"), str):
                raise serializers.ValidationError({"condition": ["Give the event type beside it, as `on`."]})
            attrs["on"] = {"type": attrs["on"], "condition": attrs.pop("condition")}
        return attrs


class TriggerRun(Shape):
    id = serializers.CharField()
    outcome = serializers.CharField(help_text="`waiting`, `running`, `done`, `skipped` or `failed`.")
    detail = serializers.CharField()
    output = serializers.CharField()
    slot = serializers.DateTimeField(allow_null=True)
    event_id = serializers.CharField(source="source_id", allow_null=True)
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class Understood(Shape):
    does = serializers.CharField(allow_null=True, help_text="Null if the intent was not understood.")
    interest_id = serializers.CharField(allow_null=True)
    by = serializers.CharField(help_text="`local`, `model`, `user`, or `fallback` if the model was away.")


class Trigger(Shape):
    id = serializers.CharField(source="trigger.pk")
    name = serializers.CharField(source="trigger.name")
    cron = serializers.ListField(source="trigger.cron", child=serializers.CharField())
    at = serializers.DateTimeField(source="trigger.at", allow_null=True)
    on = serializers.SerializerMethodField(allow_null=True)
    run = serializers.SerializerMethodField()
    understood = serializers.SerializerMethodField(allow_null=True)
    state = serializers.CharField(help_text=f"One of {', '.join(STATES)}.")
    problem = serializers.CharField()
    remark = serializers.CharField()
    next_runs = serializers.ListField(child=serializers.DateTimeField())
    last_run = TriggerRun(allow_null=True)
    created_at = serializers.DateTimeField(source="trigger.created_at")

    @extend_schema_field(_ON)
    def get_on(self, view: TriggerView) -> str | dict[str, Any] | None:
        trigger = view.trigger
        with_condition = {"type": trigger.event_type, "condition": trigger.condition}
        return with_condition if trigger.condition else trigger.event_type or None

    @extend_schema_field(TriggerWork)
    def get_run(self, view: TriggerView) -> dict[str, str]:
        trigger = view.trigger
        if trigger.script:
            return {"type": "script", "path": trigger.script}
        sharing = {"sharing": trigger.sharing} if trigger.deed == Deed.KEEP else {}
        return {"type": "intent", "intent": trigger.intent, **sharing}

    @extend_schema_field(Understood)
    def get_understood(self, view: TriggerView) -> dict[str, Any] | None:
        trigger = view.trigger
        understood = {"does": trigger.deed or None, "interest_id": trigger.interest_id, "by": trigger.reader}
        return None if trigger.script else understood


def _when(body: dict[str, Any]) -> When:
    on = body.get("on")
    if on is None or isinstance(on, str):
        on = {"type": on}
    elif not isinstance(on, dict) or not isinstance(on.get("type"), str) or on.keys() - {"type", "condition"}:
        raise Invalid('Give an event type, or {"type": …, "condition": {"payload.action": "opened"}}.', field="on")
    return When(
        cron=body.get("cron") or None, at=body.get("at"), event_type=on["type"], condition=on.get("condition", {})
    )


def _what(run: dict[str, Any]) -> What:
    if run.get("type") == "script":
        return What(script=run.get("path", ""))
    if run.get("type", "intent") != "intent" or "path" in run:
        raise Invalid("Give the type intent with an intent, or the type script with a path.", field="run")
    return What(**{name: value for name, value in run.items() if name != "type"})


class TriggerRoute(Route):
    def show(self, trigger: models.Trigger) -> dict[str, Any]:
        return dict(Trigger(describe_trigger(viewer=self.viewer, trigger=trigger)).data)


class Triggers(TriggerRoute):
    @extend_schema(responses=Trigger(many=True))
    def get(self, request: Request) -> Response:
        rows = models.Trigger.objects.filter(user=self.viewer).select_related("interest")
        return self.page(rows, Trigger, lambda page: describe_triggers(viewer=self.viewer, triggers=page))

    @extend_schema(request=NewTrigger, responses={200: Trigger, 201: Trigger})
    def post(self, request: Request) -> Response:
        body = read(NewTrigger, request)
        trigger, new = managing.create_trigger(
            user=self.viewer, name=body["name"], when=_when(body), what=_what(body["run"]), key=body.get("key", "")
        )
        return made(self.show(trigger), new)


class OneTrigger(TriggerRoute):
    @extend_schema(responses=Trigger)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(self.show(managing.own_trigger(viewer=self.viewer, trigger_id=id)))

    @extend_schema(request=NewTrigger, responses=Trigger)
    def patch(self, request: Request, id: UUID) -> Response:
        trigger = managing.own_trigger(viewer=self.viewer, trigger_id=id)
        body = read(NewTrigger, request, partial=True)
        when = _when(body) if body.keys() & {"cron", "at", "on"} else None
        what = _what(body["run"]) if "run" in body else None
        return Response(
            self.show(managing.change_trigger(trigger=trigger, name=body.get("name"), when=when, what=what))
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        managing.delete_trigger(trigger=managing.own_trigger(viewer=self.viewer, trigger_id=id))
        return Response(status=204)


class Pause(TriggerRoute):
    paused = True

    @extend_schema(request=None, responses=Trigger)
    def post(self, request: Request, id: UUID) -> Response:
        trigger = managing.own_trigger(viewer=self.viewer, trigger_id=id)
        return Response(self.show(managing.pause_trigger(trigger=trigger, paused=self.paused)))


class Runs(Route):
    @extend_schema(responses=TriggerRun(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.page(managing.own_trigger(viewer=self.viewer, trigger_id=id).runs.all(), TriggerRun)
