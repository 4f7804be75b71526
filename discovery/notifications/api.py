from dataclasses import asdict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.interests import own_interest
from discovery.notifications import atom, channels, notices
from discovery.notifications.discretion import is_discreet, set_discreet
from discovery.notifications.hours import hours_of, set_hours
from discovery.notifications.projections import describe_channels
from discovery.notifications.sending import send_test
from network.api.shapes import Flag, Route, Shape, Text, read


class NewChannel(Shape):
    kind = Text(help_text="email, apprise or webhook.")
    address = Text(required=False, help_text="Left out for the account's own e-mail address.")
    pace = Text(required=False, help_text="digest, the default, or at-once.")


class ChannelChange(Shape):
    pace = Text(required=False)
    on = Flag(required=False)


class ShownChannel(Shape):
    id = serializers.CharField()
    kind = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    pace = serializers.CharField()
    state = serializers.CharField(help_text="unconfirmed, on or off.")
    sent_at = serializers.DateTimeField(allow_null=True)
    failure = serializers.CharField(help_text="Why the latest attempt failed, if it did.")
    retry_at = serializers.DateTimeField(allow_null=True)


class AddedChannel(ShownChannel):
    secret = serializers.CharField(help_text="A webhook's signing secret, which is never shown again.")


class NotificationHours(Shape):
    digest_at = Text(help_text="HH:MM in your time zone.")
    quiet_from = Text(required=False, help_text="Empty for no quiet hours.")
    quiet_until = Text(required=False)


class AtomAddress(Shape):
    address = serializers.CharField()


class Discreet(Shape):
    discreet = Flag(help_text="Whether notifications say only that there is something new.")


class ShownNotice(Shape):
    id = serializers.CharField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class Channels(Route):
    @extend_schema(responses=ShownChannel(many=True))
    def get(self, request: Request) -> Response:
        return self.page(channels.own_channels(viewer=self.viewer), ShownChannel, describe_channels)

    @extend_schema(request=NewChannel, responses={201: AddedChannel})
    def post(self, request: Request) -> Response:
        channel, secret = channels.add_channel(user=self.viewer, **read(NewChannel, request))
        return Response(AddedChannel(asdict(describe_channels([channel])[0]) | {"secret": secret}).data, 201)


class OneChannel(Route):
    @extend_schema(responses=ShownChannel)
    def get(self, request: Request, id: UUID) -> Response:
        channel = channels.own_channel(viewer=self.viewer, channel_id=id)
        return Response(ShownChannel(describe_channels([channel])[0]).data)

    @extend_schema(request=ChannelChange, responses=ShownChannel)
    def patch(self, request: Request, id: UUID) -> Response:
        channel = channels.own_channel(viewer=self.viewer, channel_id=id)
        change = read(ChannelChange, request)
        if "pace" in change:
            channels.set_pace(channel=channel, pace=change["pace"])
        if "on" in change:
            (channels.turn_on if change["on"] else channels.turn_off)(channel=channel)
        return self.get(request, id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        channels.remove_channel(channel=channels.own_channel(viewer=self.viewer, channel_id=id))
        return Response(status=204)


class Trial(Route):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: UUID) -> Response:
        send_test(channel=channels.own_channel(viewer=self.viewer, channel_id=id))
        return Response(status=204)


class OwnHours(Route):
    @extend_schema(responses=NotificationHours)
    def get(self, request: Request) -> Response:
        times = {name: getattr(hours_of(self.viewer), name) for name in ("digest_at", "quiet_from", "quiet_until")}
        return Response({name: f"{at:%H:%M}" if at else "" for name, at in times.items()})

    @extend_schema(request=NotificationHours, responses=NotificationHours)
    def put(self, request: Request) -> Response:
        set_hours(user=self.viewer, **read(NotificationHours, request))
        return self.get(request)


class Atom(Route):
    @extend_schema(request=None, responses={201: AtomAddress})
    def post(self, request: Request) -> Response:
        return Response({"address": atom.issue_feed(user=self.viewer)}, 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        atom.revoke_feed(user=self.viewer)
        return Response(status=204)


class InterestDiscretion(Route):
    @extend_schema(responses=Discreet)
    def get(self, request: Request, id: UUID) -> Response:
        return Response({"discreet": is_discreet(interest_id=own_interest(viewer=self.viewer, interest_id=id).pk)})

    @extend_schema(request=Discreet, responses=Discreet)
    def put(self, request: Request, id: UUID) -> Response:
        set_discreet(interest=own_interest(viewer=self.viewer, interest_id=id), **read(Discreet, request))
        return self.get(request, id)


class Notices(Route):
    @extend_schema(responses=ShownNotice(many=True))
    def get(self, request: Request) -> Response:
        return self.page(notices.open_notices(viewer=self.viewer), ShownNotice)


class OneNotice(Route):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        notices.dismiss_notice(notice=notices.own_notice(viewer=self.viewer, notice_id=id))
        return Response(status=204)
