from django.urls import path

from discovery.dreams import pages

urlpatterns = [
    path("dreams/", pages.dreams, name="dreams"),
    path("dreams/<uuid:id>/delete/", pages.delete, name="delete-dream"),
    path("dreams/forget/", pages.forget, name="forget-absorbed"),
    path("dreams/theme/ask/", pages.ask_about_theme, name="ask-about-theme"),
    path("dreams/theme/dismiss/", pages.dismiss, name="dismiss-theme"),
]
