"""An agent of the OpenAI Agents SDK that keeps its memory in Gyrus. See ../README.md."""

import asyncio
import os
import sys

from agents import Agent, ModelSettings, Runner, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp


async def main(task: str) -> None:
    set_tracing_disabled(True)  # Traces would send the memories to OpenAI's dashboard.
    url = os.environ.get("GYRUS_URL", "http://127.0.0.1:7437") + "/mcp"
    headers = {"Authorization": "Bearer " + os.environ["GYRUS_KEY"]}
    async with MCPServerStreamableHttp({"url": url, "headers": headers}, client_session_timeout_seconds=60) as gyrus:
        agent = Agent(
            name="assistant",
            model=os.environ["MODEL"],
            model_settings=ModelSettings(store=False, response_include=["reasoning.encrypted_content"]),
            instructions="Search your memory before you answer, and save what you learn in the workspace 'default'.",
            mcp_servers=[gyrus],
        )
        result = await Runner.run(agent, task)
        print(result.final_output)


asyncio.run(main(sys.argv[1]))
