from network.models.events import Event
from network.models.mailboxes import Delivery, Mailbox
from network.models.messages import Contribution, Message, Pairing, Request
from network.models.offers import Input, Offer
from network.models.users import Block, Sharing, SignInLink, Token, User

__all__ = [
    "Block",
    "Contribution",
    "Delivery",
    "Event",
    "Input",
    "Mailbox",
    "Message",
    "Offer",
    "Pairing",
    "Request",
    "Sharing",
    "SignInLink",
    "Token",
    "User",
]
