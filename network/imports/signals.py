from django.dispatch import Signal

# Sent with `user`, `name` and `content` (bytes) when an import whose owner asked to keep the file has finished.
# No mailbox is locked, and after a crash it may be sent again. A receiver's Refusal goes into the import's report.
original_kept = Signal()
