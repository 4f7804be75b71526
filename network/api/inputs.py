from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.api.shapes import Choice, Route, Shape, SharedWords, Text, made, read
from network.inputs import delete_input, edit_input, own_input, tell_agent
from network.models import Sharing


class Input(Shape):
    id = serializers.CharField(read_only=True)
    text = Text()
    sharing = Choice(Sharing.values)
    origin = serializers.CharField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class Inputs(Route):
    @extend_schema(responses=Input(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.viewer.inputs.all(), Input)

    @extend_schema(request=SharedWords, responses={200: Input, 201: Input})
    def post(self, request: Request) -> Response:
        told, new = tell_agent(user=self.viewer, origin="api", **read(SharedWords, request))
        return made(Input(told).data, new)


class OneInput(Route):
    @extend_schema(responses=Input)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(Input(own_input(viewer=self.viewer, input_id=id)).data)

    @extend_schema(request=Input, responses=Input)
    def patch(self, request: Request, id: UUID) -> Response:
        told = own_input(viewer=self.viewer, input_id=id)
        return Response(Input(edit_input(told=told, **read(Input, request, partial=True))).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        delete_input(told=own_input(viewer=self.viewer, input_id=id))
        return Response(status=204)
