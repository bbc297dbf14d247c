// The official TypeScript clients, under one set of names.

import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import * as v1Auth from "@modelcontextprotocol/sdk/client/auth.js";
import * as v1 from "@modelcontextprotocol/sdk/client/index.js";
import * as v1Stdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as v1HTTP from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const sdks = {
  v1: {
    ...v1,
    ...v1Auth,
    ...v1Stdio,
    ...v1HTTP,
    elicitation: ElicitRequestSchema,
    finishAuth: (transport, callback) => transport.finishAuth(callback.get("code")),
  },
  v2: {
    ...v2,
    ...v2Stdio,
    elicitation: "elicitation/create",
    finishAuth: (transport, callback) => transport.finishAuth(callback),
  },
};

export function newClient({ sdk, pin }, capabilities = {}) {
  const negotiation = pin && { versionNegotiation: { mode: { pin } } };
  return new sdks[sdk].Client({ name: "conformance", version: "1" }, { capabilities, ...negotiation });
}
