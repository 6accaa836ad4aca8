// An agent of the AI SDK that keeps its memory in Gyrus. See ../README.md.
import { createMCPClient } from "@ai-sdk/mcp";
import { createOpenAI } from "@ai-sdk/openai";
import { ToolLoopAgent } from "ai";

const gyrus = await createMCPClient({
  transport: {
    type: "http",
    url: `${process.env.GYRUS_URL ?? "http://127.0.0.1:7437"}/mcp`,
    headers: { Authorization: `Bearer ${process.env.GYRUS_KEY}` },
  },
});
try {
  const agent = new ToolLoopAgent({
    model: createOpenAI()(process.env.MODEL!),
    providerOptions: { openai: { store: false } },
    instructions: "Search your memory before you answer, and save what you learn in the workspace 'default'.",
    tools: await gyrus.tools(),
  });
  const result = await agent.generate({ prompt: process.argv[2] });
  console.log(result.text);
} finally {
  await gyrus.close();
}
