import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { within } from '@/lib/async/waiting';
import { describeGaps, dumpCaveats, finalCoverage } from '@/lib/cli/caveats';
import type { Reading } from '@/lib/cli/reading';
import { messageOf } from '@/lib/model/errors/problem';
import { VERSION } from '@/lib/server/version';
import type { Storage } from '@/lib/storage/storage';
import { answerOf, List, NOTE } from './answer';
import { deletionsTool } from './deletions-tool';
import { findingsTool, whyTool } from './diagnosis-tools';
import { runbookTool, whatIfTool } from './plan-tools';
import type { Sources, Tool } from './tool';
import { treeTool } from './tree-tool';

const TOOLS = [findingsTool, whyTool, whatIfTool, runbookTool, treeTool, deletionsTool];
const SETTLING_MS = 10_000;
const INSTRUCTIONS = `Ownerscope explains Kubernetes owners, finalizers and deletions. These tools only read. Never remove a finalizer on the strength of an \`unknown\` verdict, and heed \`caveats\`: what was not read is not absent. ${NOTE}`;

/** Why an answer may not be all. */
function caveatsOf(reading: Reading): string[] {
  const { state, message = '' } = reading.engine.connection;
  const { gaps, namespaces } = finalCoverage(reading);
  return [
    ...(state === 'connected' ? [] : [`The cluster is ${state}, so this is as last seen. ${message}`]),
    ...(namespaces ? [`Only these namespaces are read: ${namespaces.join(', ')}.`] : []),
    ...describeGaps(gaps).map((gap) => `Not read: ${gap}`),
    ...dumpCaveats(reading),
  ];
}

function sourcesOf(reading: Reading, storage: Storage): Sources {
  const { engine } = reading;
  return {
    reading,
    storage,
    async settled(compute) {
      // Asking makes the details that it rests on wanted.
      const observer = engine.diagnosis.observe(compute);
      try {
        observer.read();
        await within(SETTLING_MS, engine.settled());
        return observer.read();
      } finally {
        observer.dispose();
      }
    },
  };
}

async function call(
  tool: Tool,
  input: unknown,
  read: () => Promise<Reading>,
  storage: Storage,
): Promise<CallToolResult> {
  try {
    const reading = await read();
    const data = await tool.answer(input, sourcesOf(reading, storage));
    const text = answerOf(
      { cluster: reading.name, caveats: new List(caveatsOf(reading)), ...data },
      tool.more,
    );
    return { content: [{ type: 'text', text }] };
  } catch (error) {
    // An error quotes the cluster too: near names, and the API server's words.
    return { content: [{ type: 'text', text: answerOf({ error: messageOf(error) }) }], isError: true };
  }
}

export function createMcpServer(read: () => Promise<Reading>, storage: Storage): McpServer {
  const server = new McpServer({ name: 'ownerscope', version: VERSION }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) {
    const annotations = {
      readOnlyHint: true,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: false,
    };
    server.registerTool(
      tool.name,
      { description: tool.description, inputSchema: tool.input, annotations },
      (input) => call(tool, input, read, storage),
    );
  }
  return server;
}
