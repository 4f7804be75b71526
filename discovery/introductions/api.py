from collections.abc import Iterable
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from discovery.findings import own_finding
from discovery.introductions import blocking, turns
from discovery.introductions.access import own_introduction, own_introductions
from discovery.introductions.fates import Fate
from discovery.introductions.models import Introduction
from discovery.introductions.projections import ThreadView, describe_threads
from network.api.outbox import Removal
from network.api.shapes import Created, Flag, Route, Shape, Text, made, read


class ThreadTurn(Shape):
    id = serializers.CharField()
    mine = serializers.BooleanField()
    kind = serializers.CharField(help_text="words, proposal (to connect) or card (a name and contact details)")
    text = serializers.CharField()
    at = serializers.DateTimeField()
    new = serializers.BooleanField()
    state = serializers.CharField(help_text=f"Of your own turns: {', '.join(Fate)}")
    removed = Removal(many=True)
    message_id = serializers.CharField(allow_null=True, help_text="Its line in your outbox.")
    contact = serializers.CharField(help_text="What you chose to give on connecting.")


class ThreadSubject(Shape):
    offer = serializers.CharField()
    request = serializers.CharField()
    finding_id = serializers.CharField(allow_null=True)


class Thread(Shape):
    id = serializers.CharField()
    role = serializers.CharField(help_text="Yours: asker or peer")
    name = serializers.CharField(help_text="The other's. An asker has none until you are connected.")
    state = serializers.CharField(help_text="open, declined or blocked (by you), or ended")
    connected = serializers.BooleanField()
    they_proposed = serializers.BooleanField()
    unseen = serializers.IntegerField()
    subjects = ThreadSubject(many=True)
    turns = ThreadTurn(many=True)


class NewTurn(Shape):
    text = Text(required=False, help_text="May be left out when connecting.")
    connect = Flag(required=False, help_text="Agree to give your name and `contact` once the other agrees too.")
    contact = Text(required=False)
    key = Text(required=False)


class FirstTurn(NewTurn):
    peer_id = Text(help_text="The `user_id` of one of the finding's origins.")


class CitedPeer(Shape):
    peer_id = Text(help_text="The `user_id` of one of the finding's origins.")


class Blocked(Shape):
    id = serializers.CharField()
    name = serializers.CharField()
    introduction_id = serializers.CharField(allow_null=True, help_text="Where a nameless asker was blocked.")
    created_at = serializers.DateTimeField()


class ThreadRoute(Route):
    def thread(self, id: UUID) -> Introduction:
        return own_introduction(viewer=self.viewer, introduction_id=id)

    def describe(self, threads: Iterable[Introduction]) -> list[ThreadView]:
        return describe_threads(viewer=self.viewer, introductions=threads)

    def answer(self, id: UUID, *, new: bool = False) -> Response:
        return made(Thread(self.describe([self.thread(id)])[0]).data, new)


class Start(ThreadRoute):
    @extend_schema(request=FirstTurn, responses={200: Thread, 201: Thread})
    def post(self, request: Request, id: UUID) -> Response:
        finding = own_finding(viewer=self.viewer, finding_id=id)
        turn, new = turns.start_introduction(finding=finding, **read(FirstTurn, request))
        return self.answer(turn.introduction_id, new=new)


class Threads(ThreadRoute):
    @extend_schema(responses=Thread(many=True))
    def get(self, request: Request) -> Response:
        return self.page(own_introductions(viewer=self.viewer), Thread, self.describe)


class OneThread(ThreadRoute):
    @extend_schema(responses=Thread)
    def get(self, request: Request, id: UUID) -> Response:
        return self.answer(id)


class Turns(ThreadRoute):
    @extend_schema(request=NewTurn, responses={200: Thread, 201: Thread})
    def post(self, request: Request, id: UUID) -> Response:
        _, new = turns.take_turn(introduction=self.thread(id), user=self.viewer, **read(NewTurn, request))
        return self.answer(id, new=new)


class Seen(ThreadRoute):
    @extend_schema(request=None, responses=Thread)
    def post(self, request: Request, id: UUID) -> Response:
        turns.mark_seen(user=self.viewer, turn_ids=[turn.id for turn in self.describe([self.thread(id)])[0].turns])
        return self.answer(id)


class Decline(ThreadRoute):
    @extend_schema(request=None, responses=Thread)
    def post(self, request: Request, id: UUID) -> Response:
        turns.decline_introduction(introduction=self.thread(id), user=self.viewer)
        return self.answer(id)


class BlockThread(ThreadRoute):
    @extend_schema(request=None, responses=Created)
    def post(self, request: Request, id: UUID) -> Response:
        return Response({"id": blocking.block_from_thread(introduction=self.thread(id), user=self.viewer).pk})


class BlockPeer(Route):
    @extend_schema(request=CitedPeer, responses=Created)
    def post(self, request: Request, id: UUID) -> Response:
        finding = own_finding(viewer=self.viewer, finding_id=id)
        return Response({"id": blocking.block_from_finding(finding=finding, **read(CitedPeer, request)).pk})


class Blocks(Route):
    @extend_schema(responses=Blocked(many=True))
    def get(self, request: Request) -> Response:
        return self.page(blocking.own_blocks(viewer=self.viewer), Blocked, blocking.describe_blocks)


class OneBlock(Route):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        blocking.unblock(user=self.viewer, entry_id=id)
        return Response(status=204)
