"""How every JSON route authenticates, parses, pages, limits and refuses."""

import json
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

from django.core.exceptions import RequestDataTooBig
from django.core.exceptions import ValidationError as ModelValidationError
from django.http import Http404
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, pagination, parsers, permissions, throttling
from rest_framework.request import Request
from rest_framework.response import Response

from network import rates, tokens
from network.models import Token, User
from network.refusals import Refusal, TooLarge

if TYPE_CHECKING:
    from rest_framework.views import APIView

MAX_BODY = 1024 * 1024
BODY_TOO_LARGE = "The body is larger than the limit of 1 MiB."


class BearerAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if (token := tokens.find_token(secret.strip())) is None:
            raise exceptions.AuthenticationFailed("This token is not valid.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> dict[str, Any]:
        body = stream.read(MAX_BODY + 1)
        if len(body) > MAX_BODY:
            raise TooLarge(BODY_TOO_LARGE)
        try:
            data = json.loads(body)
        except RecursionError:
            raise exceptions.ParseError("The body is nested too deeply.") from None
        except ValueError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from None
        if not isinstance(data, dict):
            raise exceptions.ParseError("The body must be a JSON object.")
        return data


class WriteLimit(throttling.BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        if request.method not in permissions.SAFE_METHODS and isinstance(request.user, User):
            rates.spend_write(user=request.user)
        return True


class Pages(pagination.CursorPagination):
    page_size = 100
    ordering = "-created_at"

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        try:
            return super().decode_cursor(request)
        except exceptions.NotFound:
            raise exceptions.ValidationError({"cursor": ["This is not a cursor that Lucid gave out."]}) from None

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {"results": schema, "next": {"type": "string", "nullable": True}}
        return {"type": "object", "required": list(properties), "properties": properties}


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every refusal is `{"detail": one sentence, "errors": {field: [causes]}}`."""
    from rest_framework.views import exception_handler  # It reads the settings that name this module.

    if isinstance(error, RequestDataTooBig):
        error = TooLarge(BODY_TOO_LARGE)
    if isinstance(error, Refusal):
        errors = {error.field: [error.message]} if error.field else {}
        headers = {"Retry-After": "60"} if error.status == 429 else None
        return Response(_body(errors, error.message), error.status, headers=headers)
    if isinstance(error, ModelValidationError):
        return Response(_body({}, " ".join(error.messages)), 400)
    if isinstance(error, exceptions.UnsupportedMediaType):
        return Response(_body({}, f"{error.detail} Send JSON, as application/json, or a file as multipart."), 415)
    response = exception_handler(exceptions.NotFound() if isinstance(error, Http404) else error, context)
    if response is not None and isinstance(error, exceptions.ValidationError):
        details = error.detail if isinstance(error.detail, dict) else {"body": error.detail}
        response.data = _body({str(field): _causes(detail) for field, detail in details.items()}, "")
    elif response is not None:
        response.data = _body({}, response.data["detail"])
    return response


def _causes(detail: Any) -> list[str]:
    if isinstance(detail, Mapping):
        return [f"{place}: {cause}" for place, inner in detail.items() for cause in _causes(inner)]
    if isinstance(detail, list):
        return [cause for inner in detail for cause in _causes(inner)]
    # A cause may quote what was sent, which need not be valid Unicode.
    return [str(detail).encode(errors="replace").decode()[:300]]


def _body(errors: dict[str, list[str]], otherwise: str) -> dict[str, Any]:
    detail = " ".join(f"{field}: {cause}" for field, causes in errors.items() for cause in causes)
    return {"detail": detail or otherwise, "errors": errors}
