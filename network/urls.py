from django.urls import path

from network.pages import outbox, telling

urlpatterns = [
    path("tell/", telling.inputs, name="tell"),
    path("tell/new/", telling.tell, name="tell-agent"),
    path("tell/<uuid:id>/", telling.one_input, name="input"),
    path("tell/<uuid:id>/edit/", telling.edit, name="edit-input"),
    path("tell/<uuid:id>/offer-again/", telling.offer_again, name="offer-again"),
    path("tell/<uuid:id>/delete/", telling.delete, name="delete-input"),
    path("offers/<uuid:id>/reword/", telling.reword_offer, name="reword-offer"),
    path("offers/<uuid:id>/withdraw/", telling.withdraw_offer, name="withdraw-offer"),
    path("outbox/", outbox.outbox, name="outbox"),
    path("outbox/<uuid:id>/decide/", outbox.decide, name="decide-message"),
    path("outbox/<uuid:id>/withdraw/", outbox.withdraw, name="withdraw-message"),
]
