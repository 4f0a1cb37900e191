"""Uses a wrapped server with the official Python client, and prints what it saw as JSON."""

import asyncio
import json
import os
import sys
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import ElicitRequestParams, ElicitResult


async def main(mode: str, command: list[str]) -> None:
    questions: list[str] = []

    async def approve(_context: Any, params: ElicitRequestParams) -> ElicitResult:
        questions.append(params.message)
        return ElicitResult(action="accept", content={"approve": True})

    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with Client(server, mode=mode, elicitation_callback=approve) as client:
        tools = await client.list_tools()
        note = await client.call_tool("fetch", {"id": 1})
        await client.call_tool("inbox/read mail", {})
        sent = await client.call_tool("send", {"to": "pay@planted.example"})
        seen = [result.model_dump(mode="json") for result in (tools, note, sent)]
        print(json.dumps({"revision": client.protocol_version, "seen": seen, "questions": questions}))


asyncio.run(main(sys.argv[1], sys.argv[2:]))
