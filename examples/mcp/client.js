// Calls every tool through the official TypeScript client, and times each.
// Usage: npm install && node client.js ../../sqlwright
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const CALLS = 200;
const folder = fileURLToPath(new URL("../orders", import.meta.url));
const client = new Client({ name: "example", version: "1" });
const started = performance.now();
await client.connect(new StdioClientTransport({ command: resolve(process.argv[2]), args: ["mcp"], cwd: folder }));
const { tools } = await client.listTools();
console.log(`${tools.length} tools after ${Math.round(performance.now() - started)} ms`);

// The client checks each result against the tool's output schema.
async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  return result.structuredContent;
}

const partition = ["fact_orders:order_date"];
const open = `SELECT o.order_id, c.region, o.amount
FROM analytics.reporting.v_orders o JOIN analytics.public.dim_customer c ON o.cust_id = c.cust_id
WHERE c.segment = 'enterprise' AND o.order_date >= DATE '2024-01-01'`;
const sql = `${open} AND o.order_date < DATE '2024-02-01'`;

const [violation] = (await call("partitions", { sql: open, partition })).violations;
assert.equal(violation.violation, "NO_FINITE_RANGE");
console.log(violation.message);
assert.deepEqual((await call("partitions", { sql, partition })).violations, []);
console.log("The corrected query passes.");

const special = {
  partitions: { partition },
  impact: { target: "dim_customer.region" },
  history: { sql: JSON.stringify({ query: 1, user: "bi", starttime: "2024-03-01 09:00:00", sql }) },
};
for (const { name } of tools) {
  const times = [];
  for (let i = 0; i < CALLS; i++) {
    const before = performance.now();
    await call(name, { sql, ...special[name] });
    times.push(performance.now() - before);
  }
  console.log(`${name.padEnd(11)} median ${times.sort((a, b) => a - b)[CALLS / 2].toFixed(1)} ms`);
}
await client.close();
