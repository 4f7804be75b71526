"""The JSON routes that span every app."""

from tempfile import SpooledTemporaryFile
from uuid import UUID

from django.db.models import Count, Q, Sum
from django.http import FileResponse, HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import Wake
from agents.status import is_idle
from agents.triggers.firing import has_sightings
from discovery.reading.watches import is_reading
from lucid.accounts import export_account, remove_ingress_users, retire_user
from network import rates
from network.api.shapes import Route, Shape, Text, read
from network.imports.pieces import is_importing
from network.ingress.guard import DevRoute, registered_user
from network.models import Event, User

EXPORTS_PER_HOUR = 20


class Export(Route):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> FileResponse:
        rates.spend(what="exports", who=str(self.viewer.pk), limit=EXPORTS_PER_HOUR, per_seconds=3600)
        file = SpooledTemporaryFile(max_size=4 * 1024 * 1024)  # noqa: SIM115 (the response closes it)
        export_account(user=self.viewer, to=file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename="lucid-export.zip", content_type="application/zip")


class Retire(DevRoute):
    def post(self, request: Request, id: UUID) -> Response:
        retire_user(user=registered_user(id))
        return Response({"id": id, "status": User.Status.RETIRED})


class Removal(Shape):
    prefix = Text(required=False, help_text="Only users whose registration key starts with this.")


class Reset(DevRoute):
    def post(self, request: Request) -> Response:
        return Response({"removed": remove_ingress_users(**read(Removal, request))})


class Diagnostics(DevRoute):
    def get(self, request: Request) -> Response:
        # In the order in which work flows, so that none slips past between two looks.
        # A sighting leads to a wake and a wake to a sighting, so those are looked for on both sides.
        idle = not (is_importing() or is_reading() or has_sightings()) and is_idle() and not has_sightings()
        wakes = Wake.objects.aggregate(
            wakes=Count("pk", filter=Q(state=Wake.State.SETTLED)),
            failed_wakes=Count("pk", filter=Q(state=Wake.State.FAILED)),
            model_calls=Sum("model_calls", default=0),
        )
        users = User.objects.exclude(status=User.Status.RETIRED).count()
        return Response({"idle": idle, "users": users, "events": Event.objects.count(), **wakes})


@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    """A malformed id answers exactly as a missing one, or as someone else's."""
    return JsonResponse(
        {"detail": "Not found.", "errors": {}}, status=404, json_dumps_params={"separators": (",", ":")}
    )


dev_urlpatterns = [
    path("users/<uuid:id>/retire/", Retire.as_view()),
    path("reset/", Reset.as_view()),
    path("diagnostics/", Diagnostics.as_view()),
]
