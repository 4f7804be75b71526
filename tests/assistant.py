"""A coding assistant that calls the tools in this process."""

from lucid.mcp.calls import call_tool
from network.tokens import find_token, issue_token

DREAM = {
    "code": "def evict(cache):\n    cache.popOldest()\n",
    "extension": "py",
    "language": "Python",
    "summary": "A cache that forgets entries the way a tide erases footprints.",
    "prompt": "",
}


class Assistant:
    def __init__(self, user, *, may_share=False):
        self.secret = issue_token(user=user, name="Assistant", may_share=may_share)

    def __call__(self, tool, /, **arguments):
        result = call_tool(find_token(self.secret), tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = call_tool(find_token(self.secret), tool, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    def absorb(self, *contents, type="observation"):
        return [self("absorb", type=type, content=content)["entry_id"] for content in contents]

    def store(self, **changes):
        return self("store_dream", **DREAM | changes)
