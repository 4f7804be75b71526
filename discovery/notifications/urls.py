from django.urls import path

from discovery.notifications import api, pages
from discovery.notifications.models import Channel

urlpatterns = [
    path("notifications/", pages.notifications, name="notifications"),
    *(
        path(f"notifications/add/{kind}/", pages.add, {"kind": kind}, name=f"add-{kind}-channel")
        for kind in Channel.Kind.values
    ),
    *(
        path(f"notifications/<uuid:id>/{move}/", pages.change, {"move": move}, name=f"channel-{move}")
        for move in ("test", "on", "off", "pace", "remove")
    ),
    path("notifications/hours/", pages.save_hours, name="save-hours"),
    path("notifications/atom/new/", pages.issue_feed, name="issue-atom-feed"),
    path("notifications/atom/revoke/", pages.revoke_feed, name="revoke-atom-feed"),
    path("notifications/confirm/<str:secret>/", pages.confirm, name="confirm-channel"),
    path("unsubscribe/<str:secret>/", pages.unsubscribe, name="unsubscribe-channel"),
    path("atom/<str:secret>/", pages.feed, name="atom-feed"),
    path("interests/<uuid:id>/discretion/", pages.discretion, name="discretion"),
    path("notices/<uuid:id>/dismiss/", pages.dismiss, name="dismiss-notice"),
    path("api/v1/notifications/channels/", api.Channels.as_view()),
    path("api/v1/notifications/channels/<uuid:id>/", api.OneChannel.as_view()),
    path("api/v1/notifications/channels/<uuid:id>/test/", api.Trial.as_view()),
    path("api/v1/notifications/hours/", api.OwnHours.as_view()),
    path("api/v1/notifications/atom/", api.Atom.as_view()),
    path("api/v1/interests/<uuid:id>/discretion/", api.InterestDiscretion.as_view()),
    path("api/v1/notices/", api.Notices.as_view()),
    path("api/v1/notices/<uuid:id>/", api.OneNotice.as_view()),
]
