"""The communication service: the only way in which a brain acts.

`tools.StepTools` refuses everything. Each step's subclass opens the tools in its row, checks every call at once
and stages an effect, which settlement checks again under the mailbox locks and commits.
"""
