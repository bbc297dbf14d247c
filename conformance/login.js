// Logs in through an official TypeScript client, which starts from the server's
// URL, and exits with an error if anything differs from what the protocol says.
// login_test.go runs it, with the plan as JSON on standard input.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

import { newClient, sdks } from "./sdks.js";

const plan = await json(process.stdin);
const { StreamableHTTPClientTransport, UnauthorizedError, finishAuth } = sdks[plan.sdk];
const redirectUrl = "http://127.0.0.1/callback"; // nothing is sent there

// Follows the provider's redirects as a browser would, and returns the query of the last.
async function browse(url) {
  const cookies = new Map();
  while (!url.href.startsWith(redirectUrl)) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: [...cookies.values()].join("; ") } });
    assert.ok(response.headers.has("location"), `${url}: ${await response.text()}`);
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    url = new URL(response.headers.get("location"), url);
  }
  assert.equal(url.searchParams.get("error_description"), null);
  return url.searchParams;
}

// Returns a client that has logged in at a URL, and what is needed to watch it.
async function logIn(url) {
  const saved = { client: { client_id: "conformance", issuer: plan.issuer } };
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    redirectToAuthorization: (authorization) => void (saved.authorization = authorization),
  };
  const exchanges = [];
  const watch = async (target, init) => {
    const response = await fetch(target, init);
    exchanges.push(`${response.status} ${new URL(target).pathname}`);
    return response;
  };
  const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider, fetch: watch });

  // Expects an attempt to send the user to the provider, goes there, and returns the scopes granted.
  async function authorize(transport, attempt) {
    await assert.rejects(attempt, (error) => [error, error.cause, error.data?.cause].some((e) => e instanceof UnauthorizedError));
    await finishAuth(transport, await browse(saved.authorization));
    return saved.tokens.scope.split(" ");
  }

  const refused = newTransport();
  const scopes = await authorize(refused, newClient(plan).connect(refused));
  const { pathname } = new URL(url);
  assert.deepEqual(exchanges.slice(0, 2), [`401 ${pathname}`, `200 /.well-known/oauth-protected-resource${pathname}`]);
  assert.equal(exchanges.at(-1), "200 /token");

  const [client, transport] = [newClient(plan), newTransport()];
  await client.connect(transport);
  return { client, scopes, exchanges, token: saved.tokens.access_token, stepUp: (attempt) => authorize(transport, attempt) };
}

async function call(client, name) {
  const result = await client.callTool({ name, arguments: plan.examples[name] });
  assert.ok(!result.isError, `${name}: ${JSON.stringify(result)}`);
}

async function stepUpToAWrite() {
  const { client, scopes, exchanges, stepUp } = await logIn(plan.url);
  assert.ok(!scopes.includes("gist") && !scopes.includes("delete_repo"), `the first login got ${scopes}`);
  const { tools } = await client.listTools();
  assert.ok(tools.some(({ name }) => name === "create_gist"));
  await call(client, "get_issue");

  const more = await stepUp(call(client, "create_gist"));
  assert.ok(exchanges.includes("403 /mcp"), exchanges.join(", "));
  assert.deepEqual(more.toSorted(), [...scopes, "gist"].toSorted());
  await call(client, "create_gist");
  await call(client, "get_issue");
  await client.close();
  console.log(`logged in with ${scopes}, and stepped up to gist`);
}

async function stayOnARoute() {
  const { client, token } = await logIn(`${plan.url}/readonly`);
  await call(client, "get_issue");
  await client.close();

  const wider = await fetch(plan.url, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  assert.equal(wider.status, 401);
}

await stepUpToAWrite();
await stayOnARoute();
