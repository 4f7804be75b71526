from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.knowhow.pieces import delete_knowhow, edit_knowhow, own_knowhow, write_knowhow
from discovery.knowhow.projections import all_knowhow, describe_knowhow
from network.api.shapes import Route, Shape, Text, made, read


class KnowhowWords(Shape):
    name = Text()
    description = Text(required=False, help_text="The interests that it is for; all of them, if empty.")
    body = Text(help_text="Markdown.")


class NewKnowhow(KnowhowWords):
    key = Text(required=False, help_text="An idempotency key.")


class KnowhowReading(Shape):
    acts_on = serializers.ListField(child=serializers.CharField())
    cannot_act_on = serializers.ListField(child=serializers.CharField())


class KnowhowPiece(KnowhowWords):
    id = serializers.CharField()
    by_agent = serializers.BooleanField()
    reading = KnowhowReading(allow_null=True, help_text="What the local brain makes of it. Null with a hosted one.")
    last_used_at = serializers.DateTimeField(allow_null=True)
    created_at = serializers.DateTimeField()


class AllKnowhow(Route):
    @extend_schema(responses=KnowhowPiece(many=True))
    def get(self, request: Request) -> Response:
        return self.page(all_knowhow(viewer=self.viewer), KnowhowPiece, describe_knowhow)

    @extend_schema(request=NewKnowhow, responses={200: KnowhowPiece, 201: KnowhowPiece})
    def post(self, request: Request) -> Response:
        piece, new = write_knowhow(user=self.viewer, **read(NewKnowhow, request))
        return made(KnowhowPiece(describe_knowhow([piece])[0]).data, new)


class OneKnowhow(Route):
    @extend_schema(responses=KnowhowPiece)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(KnowhowPiece(describe_knowhow([own_knowhow(viewer=self.viewer, knowhow_id=id)])[0]).data)

    @extend_schema(request=KnowhowWords, responses=KnowhowPiece)
    def patch(self, request: Request, id: UUID) -> Response:
        piece = own_knowhow(viewer=self.viewer, knowhow_id=id)
        edit_knowhow(knowhow=piece, **read(KnowhowWords, request, partial=True))
        return self.get(request, id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        delete_knowhow(knowhow=own_knowhow(viewer=self.viewer, knowhow_id=id))
        return Response(status=204)
