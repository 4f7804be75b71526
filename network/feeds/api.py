from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from network.api.shapes import Route, Shape, Text, made, read
from network.feeds import subscriptions
from network.feeds.pages import opml_file
from network.feeds.projections import describe_feed, describe_feeds, listed_subscriptions


class FeedAddress(Shape):
    url = Text(help_text="A feed, or a site that has one.")


class SubscribedFeed(Shape):
    id = serializers.CharField()
    url = serializers.CharField()
    title = serializers.CharField()
    site = serializers.CharField()
    state = serializers.CharField(help_text="`waiting` for its first fetch, `working` or `broken`.")
    problem = serializers.CharField(help_text="Why it is broken.")
    entries = serializers.IntegerField()
    read_at = serializers.DateTimeField(allow_null=True)
    created_at = serializers.DateTimeField()


class FeedList(Shape):
    opml = Text(help_text="The text of an OPML file.")


class SkippedFeed(Shape):
    name = serializers.CharField()
    reason = serializers.CharField()


class FeedListReport(Shape):
    added = serializers.IntegerField()
    already_had = serializers.IntegerField()
    skipped = SkippedFeed(many=True)


class Feeds(Route):
    @extend_schema(responses=SubscribedFeed(many=True))
    def get(self, request: Request) -> Response:
        rows = listed_subscriptions(viewer=self.viewer)
        return self.page(rows, SubscribedFeed, lambda page: describe_feeds(viewer=self.viewer, subscriptions=page))

    @extend_schema(request=FeedAddress, responses={200: SubscribedFeed, 201: SubscribedFeed})
    def post(self, request: Request) -> Response:
        subscription, new = subscriptions.subscribe(user=self.viewer, **read(FeedAddress, request))
        return made(SubscribedFeed(describe_feed(subscription=subscription)).data, new)


class OneFeed(Route):
    @extend_schema(responses=SubscribedFeed)
    def get(self, request: Request, id: UUID) -> Response:
        subscription = subscriptions.own_subscription(viewer=self.viewer, subscription_id=id)
        return Response(SubscribedFeed(describe_feed(subscription=subscription)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        subscription = subscriptions.own_subscription(viewer=self.viewer, subscription_id=id)
        subscriptions.unsubscribe(subscriptions=self.viewer.subscriptions.filter(pk=subscription.pk))
        return Response(status=204)


class Retry(Route):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: UUID) -> Response:
        subscriptions.try_again(subscription=subscriptions.own_subscription(viewer=self.viewer, subscription_id=id))
        return Response(status=204)


class Opml(Route):
    @extend_schema(responses={(200, "text/x-opml"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        return opml_file(self.viewer)

    @extend_schema(request=FeedList, responses=FeedListReport)
    def post(self, request: Request) -> Response:
        report = subscriptions.subscribe_to_list(user=self.viewer, opml=read(FeedList, request)["opml"].encode())
        return Response(FeedListReport(report).data)
