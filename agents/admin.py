"""What an administrator sees of wakes. Their records hold short names, never anyone's words."""

from django.contrib import admin

from agents.models import Wake
from network.admin import Diagnostic


class WakeAdmin(Diagnostic):
    list_display = ("id", "user", "state", "outcome", "step_outcomes", "tokens", "started_at")
    details = ("finished_at", "model_calls", "crashes", "execution_id")
    list_filter = ("state", "outcome")
    list_select_related = ("user",)
    search_fields = ("user__display_name",)
    ordering = ("-id",)

    @admin.display(description="steps")
    def step_outcomes(self, wake: Wake) -> str:
        return ", ".join(f"{step['step']}: {step['outcome']}" for step in wake.steps)
