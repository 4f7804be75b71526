from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.interests import own_interest
from discovery.own_notes.matches import find_own_notes
from network.api.shapes import Route, Shape


class OwnNote(Shape):
    input_id = serializers.CharField()
    text = serializers.CharField(help_text="The passage that matched.")
    created_at = serializers.DateTimeField()


class OwnNotes(Shape):
    matches = OwnNote(many=True)
    reading = serializers.BooleanField(help_text="Whether some notes have yet to be looked through. Ask again soon.")


class InterestOwnNotes(Route):
    @extend_schema(responses=OwnNotes)
    def get(self, request: Request, id: UUID) -> Response:
        interest = own_interest(viewer=self.viewer, interest_id=id)
        return Response(OwnNotes(find_own_notes(viewer=self.viewer, interest_id=interest.pk)).data)
