import base64
from uuid import UUID

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.artifacts import changes, downloads, projections
from discovery.artifacts.files import artifact_at, own_artifact
from discovery.artifacts.living import keep_living_brief, living_brief
from discovery.artifacts.pages import version_in
from discovery.artifacts.paths import clean_path
from discovery.interests import own_interest
from network.api.shapes import Flag, Route, Shape, Text, made, read
from network.refusals import Conflict, Invalid

VERSION = OpenApiParameter("version", int, description="The newest, if left out.")


class ArtifactFile(Shape):
    id = serializers.CharField()
    path = serializers.CharField()
    size = serializers.IntegerField()
    version = serializers.IntegerField()
    is_brief = serializers.BooleanField()
    updated_at = serializers.DateTimeField()


class ArtifactChange(Shape):
    path = Text()
    text = Text(required=False, help_text="The content, to be stored as UTF-8.")
    base64 = Text(required=False, help_text="Any other content.")
    why = Text(required=False)
    after = serializers.IntegerField(required=False, min_value=0, help_text="The version it replaces; 0 for none.")


class ArtifactVersion(Shape):
    number = serializers.IntegerField()
    size = serializers.IntegerField()
    why = serializers.CharField()
    created_at = serializers.DateTimeField()


class ArtifactLine(Shape):
    change = serializers.CharField(help_text="+, -, a space, or @ where unchanged lines are left out.")
    text = serializers.CharField()


class ArtifactDifferences(Shape):
    lines = ArtifactLine(many=True)


class LivingBriefSwitch(Shape):
    keep = Flag()
    artifact_id = serializers.CharField(read_only=True, allow_null=True)


class Artifacts(Route):
    @extend_schema(parameters=[OpenApiParameter("folder", str)], responses=ArtifactFile(many=True))
    def get(self, request: Request) -> Response:
        rows = projections.files_under(viewer=self.viewer, folder=request.query_params.get("folder", "").strip("/"))
        return self.page(rows, ArtifactFile, projections.describe_files)

    @extend_schema(request=ArtifactChange, responses={200: ArtifactFile, 201: ArtifactFile})
    def post(self, request: Request) -> Response:
        body = read(ArtifactChange, request)
        content = _content(body.pop("text", None), body.pop("base64", None))
        new = artifact_at(user=self.viewer, path=clean_path(body["path"])) is None
        saved = changes.write_file(user=self.viewer, content=content, **body)
        return made(ArtifactFile(projections.describe_file(saved)).data, new)


class OneArtifact(Route):
    @extend_schema(responses=ArtifactFile)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(ArtifactFile(projections.describe_file(own_artifact(viewer=self.viewer, artifact_id=id))).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        changes.delete_artifact(artifact=own_artifact(viewer=self.viewer, artifact_id=id))
        return Response(status=204)


class Content(Route):
    @extend_schema(parameters=[VERSION], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        artifact = own_artifact(viewer=self.viewer, artifact_id=id)
        return downloads.file_download(artifact=artifact, number=version_in(request.query_params))


class Versions(Route):
    @extend_schema(responses=ArtifactVersion(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        versions = projections.history(artifact=own_artifact(viewer=self.viewer, artifact_id=id))
        return self.page(versions, ArtifactVersion, projections.describe_versions)


class Differences(Route):
    @extend_schema(parameters=[VERSION], responses=ArtifactDifferences)
    def get(self, request: Request, id: UUID) -> Response:
        artifact = own_artifact(viewer=self.viewer, artifact_id=id)
        lines = projections.differences(artifact=artifact, number=version_in(request.query_params) or artifact.latest)
        if lines is None:
            raise Conflict("These versions are not text, or are too long to compare.")
        return Response(ArtifactDifferences({"lines": lines}).data)


class Repository(Route):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponseBase:
        return downloads.repository_download(user=self.viewer)


class InterestBrief(Route):
    @extend_schema(responses=LivingBriefSwitch)
    def get(self, request: Request, id: UUID) -> Response:
        brief = living_brief(interest_id=own_interest(viewer=self.viewer, interest_id=id).pk)
        return Response({"keep": brief is not None, "artifact_id": brief and brief.artifact_id})

    @extend_schema(request=LivingBriefSwitch, responses=LivingBriefSwitch)
    def put(self, request: Request, id: UUID) -> Response:
        keep_living_brief(interest=own_interest(viewer=self.viewer, interest_id=id), **read(LivingBriefSwitch, request))
        return self.get(request, id)


def _content(text: str | None, encoded: str | None) -> bytes:
    if text is not None and encoded is None:
        return text.encode()
    if encoded is None or text is not None:
        raise Invalid("Give either text or base64.", field="text")
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise Invalid("This is not valid base64.", field="base64") from None
