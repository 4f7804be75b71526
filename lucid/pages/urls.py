from django.urls import path

from lucid.pages import demo, home, settings, tokens, welcome

urlpatterns = [
    path("", home.home, name="home"),
    path("more/", home.more, name="more"),
    path("welcome/", welcome.consent, name="welcome"),
    path("welcome/ask/", welcome.first_interest, name="welcome-ask"),
    path("welcome/tell/", welcome.first_input, name="welcome-tell"),
    path("settings/", settings.show, name="settings"),
    path("settings/save/", settings.save, name="save-settings"),
    path("settings/delete/", settings.delete_account, name="delete-account"),
    path("settings/demo/remove/", demo.remove, name="remove-demo"),
    path("settings/tokens/", tokens.tokens, name="tokens"),
    path("settings/tokens/<uuid:id>/allow/", tokens.allow, name="allow-token"),
    path("settings/tokens/<uuid:id>/revoke/", tokens.revoke, name="revoke-token"),
]
