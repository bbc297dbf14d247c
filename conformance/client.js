// Uses everything that ghserver offers through an official TypeScript client,
// and exits with an error if the client or an assertion rejects any of it.
// client_test.go runs it, with the plan as JSON on standard input.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import * as v1 from "@modelcontextprotocol/sdk/client/index.js";
import * as v1Stdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as v1HTTP from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const sdks = {
  v1: { ...v1, ...v1Stdio, ...v1HTTP },
  v2: { ...v2, ...v2Stdio },
};

// The clients compile only output schemas, and overlook unknown keywords.
const strict = addFormats(new Ajv({ strict: true, keywords: ["x-mcp-header"] }));

const repository = { owner: "acme", repo: "widgets" };

async function connect({ sdk, pin, command, url, token }) {
  const { Client, StdioClientTransport, StreamableHTTPClientTransport } = sdks[sdk];
  const client = new Client({ name: "conformance", version: "1" }, pin && { versionNegotiation: { mode: { pin } } });
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
      : new StdioClientTransport({ command: command[0], args: command.slice(1), env: { GITHUB_PERSONAL_ACCESS_TOKEN: token } }),
  );
  return client;
}

function assertValid(schema, value, what) {
  assert.ok(strict.validate(schema, value), `${what}: ${strict.errorsText()}`);
}

async function useTools(client, examples) {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(examples).sort());

  let structured = 0;
  for (const { name, inputSchema, outputSchema } of tools) {
    assertValid(inputSchema, examples[name], `the arguments of ${name}`);
    const result = await client.callTool({ name, arguments: examples[name] });
    assert.ok(!result.isError && result.content.length > 0, `${name}: ${JSON.stringify(result)}`);
    if (outputSchema) {
      assertValid(outputSchema, result.structuredContent, `the result of ${name}`);
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent, `the text of ${name}`);
      structured++;
    }
  }
  console.log(`${tools.length} tools called, ${structured} with structured results`);
}

async function misuseTools(client) {
  const result = await client.callTool({ name: "get_issue", arguments: repository });
  assert.equal(result.isError, true);
  assert.match(result.content[0].text, /issue_number/);
  await assert.rejects(client.callTool({ name: "no_such_tool", arguments: {} }), { code: -32602 });
}

async function usePrompt(client) {
  const name = "triage_issue";
  const { prompts } = await client.listPrompts();
  assert.deepEqual(prompts.map((prompt) => prompt.name), [name]);

  const { messages } = await client.getPrompt({ name, arguments: { ...repository, issue_number: "1" } });
  assert.match(messages[0].content.text, /#1 of acme\/widgets/);

  const { completion } = await client.complete({ ref: { type: "ref/prompt", name }, argument: { name: "owner", value: "ac" } });
  assert.deepEqual(completion.values, ["acme"]);
}

async function useTemplate(client) {
  const { resourceTemplates } = await client.listResourceTemplates();
  assert.deepEqual(resourceTemplates.map((template) => template.name), ["repository_content"]);

  const uri = "repo://acme/widgets/contents/docs/guide.md?ref=fix%2Fcrank";
  const { contents } = await client.readResource({ uri });
  assert.equal(contents[0].uri, uri);
  assert.match(contents[0].text, /\w/);

  const { completion } = await client.complete({
    ref: { type: "ref/resource", uri: resourceTemplates[0].uriTemplate },
    argument: { name: "path", value: "docs/g" },
    context: { arguments: repository },
  });
  assert.deepEqual(completion.values, ["docs/guide.md"]);
}

const plan = await json(process.stdin);
const client = await connect(plan);
// Malformed messages and broken streams reach only this hook.
const errors = [];
client.onerror = (error) => errors.push(error);
try {
  await useTools(client, plan.examples);
  await misuseTools(client);
  await usePrompt(client);
  await useTemplate(client);
  assert.deepEqual(errors, []);
} finally {
  await client.close();
}
