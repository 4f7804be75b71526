"""One call of a tool, as the token's user. Whatever goes wrong becomes a sentence that an assistant can act on."""

import json
import logging
from collections.abc import Callable
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import InterfaceError, OperationalError
from mcp.types import CallToolResult

from lucid.mcp import discovery_tools, dream_tools
from lucid.mcp.catalogue import read_arguments
from lucid.mcp.server import METADATA, failure, success
from network import rates
from network.models import Token
from network.refusals import Refusal

logger = logging.getLogger(__name__)

HANDLERS: dict[str, Callable[[Token, Any], dict[str, Any]]] = {
    "ask_network": discovery_tools.ask_network,
    "tell_agent": discovery_tools.tell_agent,
    "list_findings": discovery_tools.list_findings,
    "give_feedback": discovery_tools.give_feedback,
    "absorb": dream_tools.absorb,
    "pulse": dream_tools.pulse,
    "store_dream": dream_tools.store_dream,
    "recall": dream_tools.recall,
    "journal": dream_tools.journal,
}


def call_tool(token: Token, name: str, given: dict[str, Any]) -> CallToolResult:
    try:
        arguments = read_arguments(name, given)
        if arguments.writes:
            rates.spend_write(user=token.user)
        data = json.loads(json.dumps(HANDLERS[name](token, arguments), cls=DjangoJSONEncoder))
    except Refusal as refusal:
        return failure(f"{refusal.field}: {refusal.message}" if refusal.field in given else refusal.message)
    except (OperationalError, InterfaceError):
        return failure("Lucid cannot reach its database just now. Try again in a moment.")
    except Exception:
        logger.exception("An assistant's call failed.")
        return failure("Lucid failed to answer this. The fault is not in the arguments; its log says where.")
    metadata = data.pop(METADATA, None)
    result = success(data)
    if metadata:
        result.meta = {METADATA: metadata}
    return result
