// Uses everything that ghserver offers through an official TypeScript client,
// and exits with an error if the client or an assertion rejects any of it.
// client_test.go runs it, with the plan as JSON on standard input.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

import { newClient, sdks } from "./sdks.js";

// The clients compile only output schemas, and overlook unknown keywords.
const strict = addFormats(new Ajv({ strict: true, keywords: ["x-mcp-header"] }));

const repository = { owner: "acme", repo: "widgets" };

// The questions that the server has put to the user, who agrees to everything.
const questions = [];

async function connect({ sdk, pin, command, url, token }) {
  const { StdioClientTransport, StreamableHTTPClientTransport, elicitation } = sdks[sdk];
  const client = newClient({ sdk, pin }, { elicitation: { form: {} } });
  client.setRequestHandler(elicitation, ({ params }) => {
    questions.push(params.message);
    return { action: "accept", content: Object.fromEntries(Object.keys(params.requestedSchema.properties).map((name) => [name, true])) };
  });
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

// Calls a tool with its example, by way of `call`, and returns the result if it was to run.
async function useTool(name, { examples, url, pin }, call) {
  questions.length = 0;
  const result = await call(examples[name]);
  const needsConfirmation = name === "delete_repository";
  // Before 2026-07-28, a stateless server has no way to ask.
  if (needsConfirmation && url && !pin) {
    assert.equal(result.isError, true);
    assert.match(result.content[0].text, /2026-07-28/);
    return undefined;
  }
  assert.ok(!result.isError && result.content.length > 0, `${name}: ${JSON.stringify(result)}`);
  assert.equal(questions.length, needsConfirmation ? 1 : 0, `the questions of ${name}`);
  questions.forEach((question) => assert.match(question, /acme\/widgets/));
  return result;
}

async function useTools(client, plan) {
  const { examples } = plan;
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(examples).sort());

  let structured = 0;
  for (const { name, inputSchema, outputSchema } of tools) {
    assertValid(inputSchema, examples[name], `the arguments of ${name}`);
    const result = await useTool(name, plan, (example) => client.callTool({ name, arguments: example }));
    if (result && outputSchema) {
      assertValid(outputSchema, result.structuredContent, `the result of ${name}`);
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent, `the text of ${name}`);
      structured++;
    }
  }
  console.log(`${tools.length} tools called, ${structured} with structured results`);
}

async function searchTools(client, plan) {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ["call_destructive_tool", "call_read_tool", "call_write_tool", "search_tools"]);
  const call = (tool, args) => {
    assertValid(tools.find(({ name }) => name === tool).inputSchema, args, `the arguments of ${tool}`);
    return client.callTool({ name: tool, arguments: args });
  };
  const search = async (query) => (await call("search_tools", { query })).structuredContent.tools;

  for (const name of Object.keys(plan.examples)) {
    const [found] = await search(name);
    assert.equal(found.name, name);
    assertValid(found.inputSchema, plan.examples[name], `the arguments of ${name}`);
    await useTool(name, plan, (example) => call(`call_${found.access}_tool`, { name, arguments: example }));
  }
  assert.equal((await search("merge a PR"))[0].name, "merge_pull_request");

  const refused = await call("call_read_tool", { name: "create_issue", arguments: plan.examples.create_issue });
  assert.equal(refused.isError, true);
  assert.match(refused.content[0].text, /call_write_tool/);
  console.log(`${Object.keys(plan.examples).length} tools found and called`);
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
  await (plan.search ? searchTools : useTools)(client, plan);
  await misuseTools(client);
  await usePrompt(client);
  await useTemplate(client);
  assert.deepEqual(errors, []);
} finally {
  await client.close();
}
