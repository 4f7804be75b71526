from uuid import UUID

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.api.shapes import Choice, Flag, Shape, Text, made, read
from network.ingress.guard import DevRoute, registered_user
from network.ingress.registration import register_by_key
from network.inputs import tell_agent
from network.mailboxes import listen_now
from network.models import Message, Sharing, User
from network.tokens import issue_token
from network.users import disable_user, enable_user


class Registration(Shape):
    registration_key = Text()
    display_name = Text()
    private_context = Text(required=False)
    kind = Choice(User.Kind.values, required=False)
    context_approved = Flag(required=False)


class Observation(Shape):
    text = Text()
    key = Text()
    sharing = Choice(Sharing.values, default=Sharing.AUTO.value)


class SentMessage(Shape):
    id = serializers.CharField()
    author_id = serializers.CharField()
    role = serializers.CharField()
    text = serializers.CharField()


class Users(DevRoute):
    def post(self, request: Request) -> Response:
        user, new = register_by_key(**read(Registration, request))
        return made({"id": user.pk, "token": issue_token(user=user, name="Development ingress")}, new)


class Inputs(DevRoute):
    def post(self, request: Request, id: UUID) -> Response:
        told, new = tell_agent(user=registered_user(id), origin="api", **read(Observation, request))
        return made({"id": told.pk}, new)


class Disable(DevRoute):
    def post(self, request: Request, id: UUID) -> Response:
        disable_user(user=registered_user(id))
        return Response({"id": id, "status": User.Status.DISABLED})


class Enable(DevRoute):
    def post(self, request: Request, id: UUID) -> Response:
        enable_user(user=registered_user(id))
        return Response({"id": id, "status": User.Status.ACTIVE})


class Listen(DevRoute):
    def post(self, request: Request) -> Response:
        listen_now()
        return Response({})


class Messages(DevRoute):
    def get(self, request: Request) -> Response:
        sent = Message.objects.filter(author__from_ingress=True).exclude(event=None).exclude(text="")
        return self.page(sent, SentMessage)


urlpatterns = [
    path("users/", Users.as_view()),
    path("users/<uuid:id>/inputs/", Inputs.as_view()),
    path("users/<uuid:id>/disable/", Disable.as_view()),
    path("users/<uuid:id>/enable/", Enable.as_view()),
    path("listen/", Listen.as_view()),
    path("messages/", Messages.as_view()),
]
