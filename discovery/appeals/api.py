from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.appeals import choices
from discovery.appeals.answers import answer_showing
from discovery.appeals.projections import describe_showings
from discovery.appeals.showings import open_showings, own_showing, pass_showing
from discovery.interests import own_interest
from network.api.shapes import Created, Flag, Route, Shape, Text, made, read


class AppealAllowed(Shape):
    allowed = Flag(help_text="Whether its request may be shown to a few people if nobody answers.")


class Willing(Shape):
    willing = Flag(help_text="Whether you may be shown others' requests.")


class ShownRequest(Shape):
    id = serializers.CharField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class AppealAnswer(Shape):
    text = Text()


class InterestAppeal(Route):
    @extend_schema(responses=AppealAllowed)
    def get(self, request: Request, id: UUID) -> Response:
        interest = own_interest(viewer=self.viewer, interest_id=id)
        return Response({"allowed": choices.has_appeal(interest_id=interest.pk)})

    @extend_schema(request=AppealAllowed, responses=AppealAllowed)
    def put(self, request: Request, id: UUID) -> Response:
        choices.set_appeal(interest=own_interest(viewer=self.viewer, interest_id=id), **read(AppealAllowed, request))
        return self.get(request, id)


class Willingness(Route):
    @extend_schema(responses=Willing)
    def get(self, request: Request) -> Response:
        return Response({"willing": choices.is_willing(user=self.viewer)})

    @extend_schema(request=Willing, responses=Willing)
    def put(self, request: Request) -> Response:
        choices.set_willing(user=self.viewer, **read(Willing, request))
        return self.get(request)


class Showings(Route):
    @extend_schema(responses=ShownRequest(many=True))
    def get(self, request: Request) -> Response:
        return self.page(open_showings(viewer=self.viewer), ShownRequest, describe_showings)


class Answer(Route):
    @extend_schema(request=AppealAnswer, responses={200: Created, 201: Created})
    def post(self, request: Request, id: UUID) -> Response:
        showing = own_showing(viewer=self.viewer, showing_id=id)
        told, new = answer_showing(showing=showing, **read(AppealAnswer, request))
        return made({"id": told.pk}, new)


class Pass(Route):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: UUID) -> Response:
        pass_showing(showing=own_showing(viewer=self.viewer, showing_id=id))
        return Response(status=204)
