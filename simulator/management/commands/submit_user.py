import hashlib
from typing import Any

from django.core.management.base import CommandError, CommandParser

from simulator.command import SimulatorCommand


class Command(SimulatorCommand):
    help = "Register one user, or find them again by their key, and tell their agent one thing."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--registration-key", required=True, help="The same key always means the same user.")
        parser.add_argument("--display-name", required=True)
        parser.add_argument("--private-context", required=True, help="Never shared. May be empty.")
        parser.add_argument("--input", required=True, help="What the user tells their agent.")
        parser.add_argument("--input-key", help="Makes a repeat harmless. By default it is derived from the text.")
        parser.add_argument("--kind", choices=["synthetic", "human"], default="synthetic")
        parser.add_argument("--context-approved", action="store_true", help="The human agrees to store their context.")

    def handle(self, *args: Any, **options: Any) -> None:
        text = options["input"]
        if not text.strip():
            raise CommandError("--input is blank; give what the user tells their agent.")
        if options["kind"] == "human" and options["private_context"].strip() and not options["context_approved"]:
            raise CommandError("A human's context is stored only with their consent; ask, then add --context-approved.")
        key = options["input_key"] or hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
        with self.connect(options) as lucid:
            user = lucid.register(
                options["registration_key"],
                options["display_name"],
                private_context=options["private_context"],
                kind=options["kind"],
                context_approved=options["context_approved"],
            )
            is_new = lucid.tell(user, text, key=key)
        self.stdout.write(f"User {user.id}: {'input added' if is_new else 'that input was already there'}.")
