// An offline agent on the official TypeScript SDKs for ACP and MCP. As a stage
// it commits a file and hands off; as an orchestrator it decides to merge.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { agent, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const sessionId = "only";
const arbor = new Client({ name: "npm-agent", version: "1" });
let cwd = "";

/** @param {import("@agentclientprotocol/sdk").AgentContext} client */
async function implement(client) {
  const { outcome } = await client.request(methods.client.session.requestPermission, {
    sessionId,
    toolCall: { toolCallId: "write", title: "Write npm.txt" },
    options: [
      { optionId: "refused", name: "No", kind: "reject_once" },
      { optionId: "granted", name: "Yes", kind: "allow_once" },
    ],
  });
  writeFileSync(join(cwd, "npm.txt"), "optionId" in outcome ? outcome.optionId : "cancelled");
  execFileSync("git", ["add", "npm.txt"], { cwd });
  execFileSync("git", ["commit", "-qm", "Add npm.txt"], { cwd });
  await arbor.callTool({ name: "handoff", arguments: { summary: "Wrote npm.txt." } });
}

agent({ name: "npm-agent" })
  .onRequest(methods.agent.initialize, () => ({ protocolVersion: PROTOCOL_VERSION }))
  .onRequest(methods.agent.session.new, async ({ params }) => {
    const [server] = params.mcpServers;
    if (!server || !("command" in server)) throw new Error("no stdio server was offered");
    cwd = params.cwd;
    await arbor.connect(new StdioClientTransport({ command: server.command, args: server.args }));
    return { sessionId };
  })
  .onRequest(methods.agent.session.prompt, async ({ client }) => {
    const names = (await arbor.listTools()).tools.map((tool) => tool.name);
    await client.notify(methods.client.session.update, {
      sessionId,
      update: {
        sessionUpdate: "agent_message_chunk",
        content: { type: "text", text: `My tools: ${names.join(" ")}` },
      },
    });
    if (names.includes("handoff")) await implement(client);
    else await arbor.callTool({ name: "decide", arguments: { action: "merge" } });
    return { stopReason: "end_turn" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
