from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.api.shapes import Choice, Flag, Route, Shape, Text, read
from network.models import Sharing
from network.refusals import Invalid
from network.webhooks import managing
from network.webhooks.models import Scheme


class WebhookRefusal(Shape):
    reason = serializers.CharField()
    explanation = serializers.CharField(source="get_reason_display")
    count = serializers.IntegerField()
    last_at = serializers.DateTimeField()


class Webhook(Shape):
    id = serializers.CharField(read_only=True)
    url = serializers.CharField(read_only=True)
    name = Text()
    scheme = serializers.CharField(read_only=True)
    event_type = serializers.CharField(read_only=True)
    sharing = Choice(Sharing.values)
    deduplicate = Flag()
    credential = serializers.CharField(source="credential.name", read_only=True, allow_null=True)
    refusals = WebhookRefusal(many=True, read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class WebhookWithToken(Webhook):
    token = serializers.CharField(required=False, help_text="For the scheme `token`. It is never shown again.")


class MadeWebhook(WebhookWithToken):
    secret = serializers.CharField(required=False, help_text="If Lucid made it. It is never shown again.")


class NewWebhook(Shape):
    name = Text()
    scheme = Choice(Scheme.values)
    secret = Text(
        required=False, help_text="What the sender signs with. Made for `github` and `standard`, if left out."
    )
    credential = Text(required=False, help_text="The name of a stored secret, or a name to store `secret` under.")
    event_type = Text(required=False, help_text="Made from the name, if left out.")
    sharing = Choice(Sharing.values, required=False, help_text="`never`, if left out.")
    deduplicate = Flag(required=False, help_text="On, if left out.")


class Rotation(Shape):
    secret = Text(required=False, help_text="Left out for the scheme `token`.")
    overlap = Flag(required=False, help_text="Whether the old one works for one more day.")


def _with_token(webhook: object, token: str) -> dict[str, object]:
    return {**Webhook(webhook).data, **({"token": token} if token else {})}


class Webhooks(Route):
    @extend_schema(responses=Webhook(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.viewer.webhooks.select_related("credential").prefetch_related("refusals"), Webhook)

    @extend_schema(request=NewWebhook, responses={201: MadeWebhook})
    def post(self, request: Request) -> Response:
        body = read(NewWebhook, request)
        invented: dict[str, Any] = {}
        # Stripe and Slack choose the secret themselves.
        if body["scheme"] in (Scheme.GITHUB, Scheme.STANDARD) and not (body.get("secret") or body.get("credential")):
            invented = {"secret": managing.invent_secret()}
        return Response(_with_token(*managing.create_webhook(user=self.viewer, **body | invented)) | invented, 201)


class OneWebhook(Route):
    @extend_schema(responses=Webhook)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(Webhook(managing.own_webhook(viewer=self.viewer, webhook_id=id)).data)

    @extend_schema(request=Webhook, responses=Webhook)
    def patch(self, request: Request, id: UUID) -> Response:
        webhook = managing.own_webhook(viewer=self.viewer, webhook_id=id)
        changes = read(Webhook, request, partial=True)
        for fixed in ("scheme", "event_type"):
            if isinstance(sent := request.data, dict) and sent.get(fixed) not in (None, getattr(webhook, fixed)):
                raise Invalid("This is fixed when a webhook is made. Make another.", field=fixed)
        return Response(Webhook(managing.change_webhook(webhook=webhook, **changes)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        managing.delete_webhook(webhook=managing.own_webhook(viewer=self.viewer, webhook_id=id))
        return Response(status=204)


class Rotate(Route):
    @extend_schema(request=Rotation, responses=WebhookWithToken)
    def post(self, request: Request, id: UUID) -> Response:
        webhook = managing.own_webhook(viewer=self.viewer, webhook_id=id)
        return Response(_with_token(webhook, managing.rotate_secret(webhook=webhook, **read(Rotation, request))))
