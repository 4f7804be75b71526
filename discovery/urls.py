from django.urls import path

from discovery.pages import asking, findings, interests

urlpatterns = [
    path("ask/", asking.ask, name="ask"),
    path("ask/save/", asking.save, name="save-interest"),
    path("interests/<uuid:id>/", interests.one_interest, name="interest"),
    path("interests/<uuid:id>/edit/", asking.ask, name="ask"),
    path("interests/<uuid:id>/save/", asking.save, name="save-interest"),
    path("interests/<uuid:id>/steer/", interests.steer, name="steer-interest"),
    path("interests/<uuid:id>/guide/", interests.guide, name="guide-interest"),
    path("interests/<uuid:id>/delete/", interests.delete, name="delete-interest"),
    path("findings/", findings.findings, name="findings"),
    path("findings/<uuid:id>/", findings.one_finding, name="finding"),
    path("findings/<uuid:id>/mark/", findings.mark, name="mark-finding"),
    path("findings/<uuid:id>/feedback/", findings.feedback, name="give-feedback"),
]
