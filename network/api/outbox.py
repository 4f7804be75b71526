from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network import outbox
from network.api.shapes import Route, Shape, Text, read
from network.models import Message


class Removal(Shape):
    text = serializers.CharField()
    kind = serializers.CharField()


class OutboxMessage(Shape):
    id = serializers.CharField()
    role = serializers.ChoiceField(Message.Role.values)
    text = serializers.CharField()
    state = serializers.SerializerMethodField(help_text=", ".join(Message.State.values))
    removed = Removal(many=True)
    answers = serializers.SerializerMethodField(help_text="The peer's request, for a reply or an ambient contribution.")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)

    def get_state(self, message: Message) -> str:
        return outbox.state_of(message)

    def get_answers(self, message: Message) -> str | None:
        return message.request.text if message.request and message.role != Message.Role.REQUEST else None


class Approval(Shape):
    text = Text(required=False, help_text="Words to send instead, exactly as given.")


class Outbox(Route):
    @extend_schema(responses=OutboxMessage(many=True))
    def get(self, request: Request) -> Response:
        messages = outbox.own_messages(viewer=self.viewer).select_related("request").defer("request__vector")
        return self.page(messages, OutboxMessage)


class Approve(Route):
    @extend_schema(request=Approval, responses=OutboxMessage)
    def post(self, request: Request, id: UUID) -> Response:
        message = outbox.own_message(viewer=self.viewer, message_id=id)
        return Response(OutboxMessage(outbox.approve_message(message=message, **read(Approval, request))).data)


class Decline(Route):
    @extend_schema(request=None, responses=OutboxMessage)
    def post(self, request: Request, id: UUID) -> Response:
        message = outbox.own_message(viewer=self.viewer, message_id=id)
        return Response(OutboxMessage(outbox.decline_message(message=message)).data)


class Withdraw(Route):
    @extend_schema(request=None, responses=OutboxMessage)
    def post(self, request: Request, id: UUID) -> Response:
        message = outbox.own_message(viewer=self.viewer, message_id=id)
        return Response(OutboxMessage(outbox.withdraw_message(message=message)).data)
