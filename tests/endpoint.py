"""A fake OpenAI-compatible server on loopback. `endpoint.model` decides what it answers."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Prompt:
    """One request, as the model received it."""

    body: dict
    headers: Message

    @property
    def data(self):
        return json.loads(self.body["messages"][1]["content"])

    @property
    def step(self):
        return self.data["step"]

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    def arguments(self, tool):
        return self.body["tools"][self.tools.index(tool)]["function"]["parameters"]["properties"]

    @property
    def turn(self):
        return sum(message["role"] == "assistant" for message in self.body["messages"])

    @property
    def results(self):
        return [json.loads(message["content"]) for message in self.body["messages"] if message["role"] == "tool"]

    @property
    def shown(self):
        """Everything in it but Lucid's own instructions."""
        return json.dumps(self.body["messages"][1:], ensure_ascii=False)


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0  # before the headers
    blanks: int = 0  # keep-alive blanks before the body, 20 a second


def completion(message, *, finish="stop", tokens=100):
    choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": finish}
    return Reply({"choices": [choice]} | ({"usage": {"total_tokens": tokens}} if tokens else {}))


def say(text, **options):
    return completion({"content": text}, **options)


def offer(text, **options):
    return say(json.dumps({"offer": text}), **options)


def calls(*named_arguments, finish="tool_calls", **options):
    """Arguments given as a string are sent as they are."""
    listed = [
        {
            "id": f"call-{time.monotonic_ns()}-{number}",
            "type": "function",
            "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
        }
        for number, (name, arguments) in enumerate(named_arguments)
    ]
    return completion({"content": None, "tool_calls": listed}, finish=finish, **options)


def written(name, **arguments):
    """A call as the text of an answer, which is how a model is asked for one after it has written prose."""
    return say(json.dumps({"calls": [{"name": name, "arguments": arguments}]}))


def call(name, **arguments):
    return calls((name, arguments))


def error(status, message="", *, headers=None, **more):
    return Reply({"error": {"message": message} | more}, status, headers or {})


def in_turn(*replies):
    """A model that gives these replies in order, and then the last for ever."""
    waiting = list(replies)
    return lambda prompt: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def _share_a_word(one, other):
    first, second = ({word.strip(".,?!").lower() for word in text.split()} for text in (one, other))
    return any(len(word) > 5 for word in first & second)


def sensible(prompt):
    """A model that follows its instructions, and takes two texts to be related if they share a long word."""
    data = prompt.data
    match prompt.step:
        case "probe":
            return say("Yes", finish="length")
        case "prepare":
            return offer(data["passage"])
        case "ask":
            return call("post_shared_message", text=data.get("last_wording", data["interest"]))
        case "reflect":
            lines = [data.get("note", f"Looking for: {data['interest']}")]
            return call("update_working_note", text="\n".join(lines + [one.get("text", "") for one in data["remarks"]]))
        case "answer":
            ids = [one["id"] for one in data["offers"] if _share_a_word(one["text"], data["request"]["peer_text"])]
            batch = ids[3 * prompt.turn :][:3]
            if batch:
                return call("post_shared_message", offer_ids=batch)
            return call("finish_without_action", reason="irrelevant")
    known = {one["peer_text"]: one["id"] for one in data.get("earlier_findings", [])}
    return calls(
        *(
            ("report_finding", {"message_ids": [one["id"]], "restates": known.get(one["peer_text"], "")})
            if _share_a_word(one["peer_text"], data["interest"])
            else ("finish_without_action", {"message_ids": [one["id"]], "reason": "irrelevant"})
            for one in data["messages"]
        )
    )


def in_step(step, model):
    """`model` in one step, and a sensible one in the others."""
    return lambda prompt: model(prompt) if prompt.step == step else sensible(prompt)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        prompt = Prompt(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
        self.server.prompts.append(prompt)
        reply = self.server.model(prompt) if self.path == "/v1/chat/completions" else Reply(b"Not found", 404)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        time.sleep(reply.delay)
        with suppress(ConnectionError):  # the client has timed out
            self.send_response(reply.status)
            for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for _ in range(reply.blanks):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Endpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.model = sensible
        self.prompts = []

    def prompts_of(self, step):
        return [prompt for prompt in self.prompts if prompt.step == step]


@contextmanager
def hosted_brain(settings):
    """Run a fake endpoint, and make it this test's brain."""
    with Endpoint() as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
        settings.LUCID_BRAIN, settings.LUCID_MODEL, settings.OPENAI_BASE_URL = "openai", "fake", endpoint.url
        try:
            yield endpoint
        finally:
            endpoint.shutdown()
