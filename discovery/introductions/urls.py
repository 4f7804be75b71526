from django.urls import path

from discovery.introductions import api, pages

_PEER = "findings/<uuid:id>/peers/<uuid:peer_id>"

urlpatterns = [
    path("conversations/", pages.conversations, name="conversations"),
    path("conversations/<uuid:id>/", pages.conversation, name="conversation"),
    path("conversations/<uuid:id>/write/", pages.write, {"connect": False}, name="conversation-write"),
    path("conversations/<uuid:id>/connect/", pages.write, {"connect": True}, name="conversation-connect"),
    path("conversations/<uuid:id>/decline/", pages.decline, name="conversation-decline"),
    path("conversations/<uuid:id>/block/", pages.block_thread, name="conversation-block"),
    *(
        path(f"conversations/messages/<uuid:id>/{move}/", pages.decide, {"move": move}, name=f"turn-{move}")
        for move in ("send", "keep", "take-back")
    ),
    path(f"{_PEER}/ask/", pages.start, {"connect": False}, name="peer-ask"),
    path(f"{_PEER}/connect/", pages.start, {"connect": True}, name="peer-connect"),
    path(f"{_PEER}/block/", pages.block_peer, name="peer-block"),
    path("blocks/<uuid:id>/remove/", pages.unblock, name="unblock"),
    path("api/v1/findings/<uuid:id>/introductions/", api.Start.as_view()),
    path("api/v1/findings/<uuid:id>/block/", api.BlockPeer.as_view()),
    path("api/v1/introductions/", api.Threads.as_view()),
    path("api/v1/introductions/<uuid:id>/", api.OneThread.as_view()),
    path("api/v1/introductions/<uuid:id>/turns/", api.Turns.as_view()),
    path("api/v1/introductions/<uuid:id>/seen/", api.Seen.as_view()),
    path("api/v1/introductions/<uuid:id>/decline/", api.Decline.as_view()),
    path("api/v1/introductions/<uuid:id>/block/", api.BlockThread.as_view()),
    path("api/v1/blocks/", api.Blocks.as_view()),
    path("api/v1/blocks/<uuid:id>/", api.OneBlock.as_view()),
]
