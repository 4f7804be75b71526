from django.urls import path

from network.feeds import api, pages

urlpatterns = [
    path("feeds/", pages.feeds, name="feeds"),
    path("feeds/new/", pages.subscribe, name="feed-subscribe"),
    path("feeds/import/", pages.import_opml, name="feeds-import"),
    path("feeds/export/", pages.download_opml, name="feeds-export"),
    path("feeds/<uuid:id>/retry/", pages.try_again, name="feed-retry"),
    path("feeds/<uuid:id>/remove/", pages.unsubscribe, name="feed-remove"),
    path("api/v1/feeds/", api.Feeds.as_view()),
    path("api/v1/feeds/opml/", api.Opml.as_view()),
    path("api/v1/feeds/<uuid:id>/", api.OneFeed.as_view()),
    path("api/v1/feeds/<uuid:id>/retry/", api.Retry.as_view()),
]
