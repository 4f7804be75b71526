"""The MCP server at `/mcp`, and `lucid mcp`, its stdio bridge. See docs/assistants.md."""
