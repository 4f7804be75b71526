from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.api.shapes import Choice, Route, Shape, Text, read
from network.models import Sharing
from network.users import update_profile


class Profile(Shape):
    id = serializers.CharField(read_only=True)
    display_name = Text()
    private_context = Text()
    sharing = Choice(Sharing.values)
    never_share = serializers.ListField(child=Text())
    time_zone = Text()


class Me(Route):
    @extend_schema(responses=Profile)
    def get(self, request: Request) -> Response:
        return Response(Profile(self.viewer).data)

    @extend_schema(request=Profile, responses=Profile)
    def patch(self, request: Request) -> Response:
        return Response(Profile(update_profile(user=self.viewer, **read(Profile, request, partial=True))).data)
