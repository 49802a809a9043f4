import type { ExtensionContext } from "vscode";
import { registerActions } from "./actions";
import { registerAlignment } from "./alignment";
import { registerCompressedLogs } from "./compressedLogs";
import { registerPlainLogs } from "./plainLogs";
import { registerRestoring } from "./restoring";
import { Server } from "./server";
import { registerSessions } from "./sessions";
import { registerTimelines } from "./timelines";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  server = new Server();
  context.subscriptions.push(
    ...server.register(),
    ...registerTimelines(server),
    ...registerCompressedLogs(server),
    ...registerPlainLogs(server),
    ...registerActions(server),
    ...registerSessions(server),
    ...registerRestoring(server, context.workspaceState),
    ...registerAlignment(),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
