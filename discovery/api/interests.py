from functools import partial
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery import interests
from discovery.models import Interest
from discovery.notes import give_guidance
from discovery.projections.cycles import describe_story
from discovery.projections.progress import Progress, describe_interests
from network.api.shapes import Choice, Created, Route, Shape, SharedWords, Text, Words, made, read
from network.models import Sharing


class NewInterest(SharedWords):
    wording = Text(required=False, help_text="The request in your own words, which leaves as written.")


class InterestChange(Shape):
    text = Text()
    sharing = Choice(Sharing.values)
    wording = Text()


class Keyed(Shape):
    key = Text(required=False)


class Said(Shape):
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class Remark(Said):
    kind = serializers.CharField()
    verdict = serializers.CharField()


class Cycle(Shape):
    request = Said()
    started_by = serializers.CharField()
    guidance = Remark(many=True)
    findings = Said(many=True)


class FollowThrough(Shape):
    remark = Remark()
    note = serializers.CharField(allow_null=True)
    request = Said(allow_null=True)
    finding = Said(allow_null=True)


class InterestSummary(Shape):
    id = serializers.CharField()
    text = serializers.CharField()
    sharing = serializers.ChoiceField(Sharing.values)
    state = serializers.CharField()
    progress = serializers.ChoiceField(list(Progress))
    explanation = serializers.CharField()
    request = Said(allow_null=True)
    created_at = serializers.DateTimeField()


class InterestDetail(InterestSummary):
    note = serializers.CharField(allow_null=True)
    history = Cycle(many=True)
    follow_through = FollowThrough(allow_null=True)


def _detail(interest: Interest) -> Any:
    (view,) = describe_interests(viewer=interest.user, interests=[interest])
    story = describe_story(interest=interest)
    return InterestDetail(vars(view) | vars(story) | {"note": story.note and story.note.text}).data


class Interests(Route):
    @extend_schema(responses=InterestSummary(many=True))
    def get(self, request: Request) -> Response:
        describe = partial(describe_interests, viewer=self.viewer)
        return self.page(self.viewer.interests.all(), InterestSummary, lambda page: describe(interests=page))

    @extend_schema(request=NewInterest, responses={200: InterestDetail, 201: InterestDetail})
    def post(self, request: Request) -> Response:
        interest, new = interests.save_interest(user=self.viewer, **read(NewInterest, request))
        return made(_detail(interest), new)


class InterestRoute(Route):
    def interest(self, id: UUID) -> Interest:
        return interests.own_interest(viewer=self.viewer, interest_id=id)


class OneInterest(InterestRoute):
    @extend_schema(responses=InterestDetail)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(_detail(self.interest(id)))

    @extend_schema(request=InterestChange, responses=InterestDetail)
    def patch(self, request: Request, id: UUID) -> Response:
        edited = interests.edit_interest(interest=self.interest(id), **read(InterestChange, request, partial=True))
        return Response(_detail(edited))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        interests.delete_interest(interest=self.interest(id))
        return Response(status=204)


class Guidance(InterestRoute):
    @extend_schema(request=Words, responses={200: Created, 201: Created})
    def post(self, request: Request, id: UUID) -> Response:
        event, new = give_guidance(interest=self.interest(id), **read(Words, request))
        return made({"id": event.pk}, new)


class Check(InterestRoute):
    @extend_schema(request=Keyed, responses={202: Created})
    def post(self, request: Request, id: UUID) -> Response:
        return Response({"id": interests.check_interest(interest=self.interest(id), **read(Keyed, request)).pk}, 202)


class Move(InterestRoute):
    move = ""

    @extend_schema(request=None, responses=InterestDetail)
    def post(self, request: Request, id: UUID) -> Response:
        interest = self.interest(id)
        moves = {
            "pause": interests.pause_interest,
            "close": interests.close_interest,
            "reopen": interests.reopen_interest,
        }
        moves[self.move](interest=interest)
        return Response(_detail(interest))
