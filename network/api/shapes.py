"""Serializers here check only the shape of a body. The functions that routes call check its content."""

from difflib import get_close_matches
from typing import Any

from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.models import Sharing, User


class Text(serializers.CharField):
    """DRF's own would turn a number into text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if data is not serializers.empty and not isinstance(data, str):
            raise serializers.ValidationError("This must be text.")
        return super().run_validation(data)


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise serializers.ValidationError("This must be true or false.")
        return data


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data not in self.choices:
            raise serializers.ValidationError(f"Choose one of {', '.join(self.choices)}.")
        return data


class Shape(serializers.Serializer[Any]):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # Ignoring a misspelt `sharing` would share what was meant to stay.
        for name in getattr(self, "initial_data", ()):
            if name not in self.fields and (meant := get_close_matches(name[:50].lower(), self.fields, 1, 0.75)):
                raise serializers.ValidationError({meant[0]: [f"Did you mean this by {name[:50]!r}?"]})
        return attrs


class Words(Shape):
    text = Text()
    key = Text(required=False, help_text="An idempotency key.")


class SharedWords(Words):
    sharing = Choice(Sharing.values, required=False, help_text="The user's default, if left out.")


class Created(Shape):
    id = serializers.CharField()


class Route(generics.GenericAPIView[Any]):
    metadata_class = None  # The schema says what a route takes, so OPTIONS is refused.

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A route answers in one type, whatever is asked for. DRF knows only JSON, and would refuse a download."""
        return super().perform_content_negotiation(request, force=True)

    @property
    def viewer(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def page(self, rows: Any, shape: type[Shape], describe: Any = list) -> Response:
        return self.get_paginated_response(shape(describe(self.paginate_queryset(rows)), many=True).data)


def read(shape: type[Shape], request: Request, *, partial: bool = False) -> dict[str, Any]:
    body = shape(data=request.data, partial=partial)
    body.is_valid(raise_exception=True)
    return dict(body.validated_data)


def made(data: Any, new: bool) -> Response:
    return Response(data, 201 if new else 200)
