from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from network.models import User
from network.tokens import issue_sign_in_link
from network.users import enable_user, register_user


class Command(BaseCommand):
    help = "Print a one-time sign-in link for the local user, who administers this Lucid."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--first-run", action="store_true", help="Print nothing if anyone has ever signed in.")

    def handle(self, *args: Any, first_run: bool, **options: Any) -> None:
        if first_run and User.objects.exclude(last_login=None).exists():
            return
        user = User.objects.filter(is_local=True).first() or register_user(
            display_name="You", is_local=True, is_staff=True
        )
        enable_user(user=user)
        self.stdout.write(issue_sign_in_link(user=user))
