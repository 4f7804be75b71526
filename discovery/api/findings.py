from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.findings import mark_finding, own_finding
from discovery.models import Finding
from discovery.notes import give_feedback
from discovery.projections.findings import describe_findings
from network.api.shapes import Choice, Created, Route, Shape, Text, made, read


class FeedEntry(Shape):
    feed = serializers.CharField()
    title = serializers.CharField()
    link = serializers.CharField()
    published = serializers.DateTimeField(allow_null=True)


class Origin(Shape):
    user_id = serializers.CharField(allow_null=True)
    display_name = serializers.CharField()
    text = serializers.CharField()
    role = serializers.CharField()
    request = serializers.CharField(help_text="The words that it answered.")
    sent_at = serializers.DateTimeField()
    entry = FeedEntry(allow_null=True, help_text="For a finding from a feed, which has no `user_id`.")


class FindingDetail(Shape):
    id = serializers.CharField()
    interest_id = serializers.CharField()
    text = serializers.CharField()
    speaks_to = serializers.CharField(help_text="The part of the interest that it answers.")
    state = serializers.CharField()
    verdict = serializers.CharField()
    origins = Origin(many=True)
    created_at = serializers.DateTimeField()


class FindingChange(Shape):
    state = Choice(Finding.State.values)


class NewFeedback(Shape):
    text = Text(required=False, help_text="May be left out if there is a verdict.")
    verdict = Choice(Finding.Verdict.values, required=False)
    key = Text(required=False)


class Findings(Route):
    @extend_schema(responses=FindingDetail(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.viewer.findings.defer("vector"), FindingDetail, describe_findings)


class OneFinding(Route):
    @extend_schema(responses=FindingDetail)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(FindingDetail(*describe_findings([own_finding(viewer=self.viewer, finding_id=id)])).data)

    @extend_schema(request=FindingChange, responses=FindingDetail)
    def patch(self, request: Request, id: UUID) -> Response:
        mark_finding(finding=own_finding(viewer=self.viewer, finding_id=id), **read(FindingChange, request))
        return self.get(request, id)


class Feedback(Route):
    @extend_schema(request=NewFeedback, responses={200: Created, 201: Created})
    def post(self, request: Request, id: UUID) -> Response:
        event, new = give_feedback(finding=own_finding(viewer=self.viewer, finding_id=id), **read(NewFeedback, request))
        return made({"id": event.pk}, new)
