// Drives every tool of "rfcgate mcp" with the official TypeScript client, which
// also holds each answer to the tool's schema.
// Usage: node client.mjs FOLDER-OF-THE-CLIENT CHECKOUT IS-A-PROPOSAL-ITS-OWN-RECORD
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const [installed, checkout, ownRecord] = process.argv.slice(2);
const require = createRequire(`${installed}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: "rfcgate", args: ["mcp", "-C", checkout] }));
const unused = new Set((await client.listTools()).tools.map((tool) => tool.name));
assert.deepEqual([...unused].sort(), ["decisions_for", "lint", "list", "prepare_promotion", "raise", "revise", "search", "show"]);

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  assert.ok(result.structuredContent.next, `${name} does not say what to do next`);
  unused.delete(name);
  return result.structuredContent;
}
const ids = (answer) => answer.entries.map((entry) => entry.id);

try {
  assert.deepEqual(ids(await call("search", { query: "carts" })), []);
  const { id } = await call("raise", {
    title: "Keep carts in Redis",
    proposal: "A deploy empties them.",
    options: "(a) Redis. **Recommended.** (b) The orders database.",
    applies_to: ["cart/**"],
  });
  assert.deepEqual(ids(await call("list")), [id]);
  await call("revise", { id, proposal: "Each deploy empties the carts." });
  assert.match((await call("show", { id })).text, /Each deploy empties the carts\.[^]*The orders database/);

  const rule = "Carts live in one table.";
  let adr = `# Keep carts in SQL\n\n## Decision\n${rule}\n`;
  if (ownRecord === "true") {
    const refused = await client.callTool({ name: "prepare_promotion", arguments: { id, option: "b", by: "Approver", adr } });
    assert.match(refused.content[0].text, /is its own record/);
    await call("revise", { id, proposal: rule });
    adr = undefined;
  }
  const promoted = await call("prepare_promotion", { id, option: "b", by: "Approver", adr });
  const decision = await call("show", { id: adr ? promoted.adr : promoted.id });
  assert.match(decision.text, /Carts live in one table\./);
  assert.equal(decision.in_force, true);
  assert.deepEqual(ids(await call("decisions_for", { paths: ["cart/store.go"] })), [decision.id]);
  assert.deepEqual(ids(await call("decisions_for", { paths: ["billing/tax.go"] })), []);
  assert.ok(ids(await call("search", { query: "carts" })).includes(decision.id));

  await assert.rejects(client.callTool({ name: "promote", arguments: { id } }), /unknown tool/);
  await assert.rejects(client.callTool({ name: "revise", arguments: { id, proposal: "x".repeat(9 << 20) } }), /over 8 MB/);
  assert.ok((await client.callTool({ name: "show", arguments: { id: [] } })).isError);

  assert.equal((await call("lint", {})).errors, 0);
  assert.deepEqual([...unused], []);
} finally {
  await client.close();
}
