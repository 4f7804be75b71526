from django.urls import path

from network.sign_in.views import entering, inviting, ways_in

urlpatterns = [
    path("sign-in/", entering.sign_in, name="sign-in"),
    path("sign-in/<str:secret>/", entering.follow_link, name="sign-in-link"),
    path("sign-out/", entering.sign_out, name="sign-out"),
    path("join/<str:secret>/", entering.join, name="join"),
    path("accounts/google/login/", entering.google_login, name="google-login"),
    # allauth finds the callback by this name.
    path("accounts/google/login/callback/", entering.google_callback, name="google_callback"),
    path("invitations/", inviting.invitations, name="invitations"),
    path("invitations/<uuid:id>/withdraw/", inviting.withdraw_invitation, name="withdraw-invitation"),
    path("ways-in/", ways_in.ways_in, name="ways-in"),
    path("ways-in/link/", ways_in.device_link, name="device-link"),
    path("ways-in/sign-out-elsewhere/", ways_in.sign_out_elsewhere, name="sign-out-elsewhere"),
    path("ways-in/google/connect/", ways_in.connect_google, name="connect-google"),
    path("ways-in/google/disconnect/", ways_in.disconnect_google, name="disconnect-google"),
    path("ways-in/address/", ways_in.change_address, name="change-address"),
    path("ways-in/address/<str:secret>/", ways_in.confirm_address, name="confirm-address"),
]
