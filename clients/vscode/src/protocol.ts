/** What the server adds to LSP, as docs/protocol.md describes it. */

import { type Command, NotificationType, RequestType } from "vscode-languageclient/node";

export const SCHEME = "postmortem";
export const COPY_COMMAND = "postmortem.copy";
export const ACTION_COMMAND = "postmortem.action";
export const TIMELINE_COMMAND = "postmortem.timeline";

export interface Session {
  uri: string;
  id: string;
  agent: string | null;
  depth: number;
  time: number;
  title: string;
  project: string;
  state: string;
  failed: boolean;
  cause: string | null;
  outcome: string;
}

export interface EndedTurn {
  uri: string;
  line: number;
  failed: boolean;
  message: string;
  commands: Command[];
}

export const ACTION_TEXT = new RequestType<{ id: string }, { text: string; message: string }, void>(
  "postmortem/actionText",
);
export const LAST_SESSION = new RequestType<{ directory: string }, { uri: string }, void>(
  "postmortem/lastSession",
);
export const SESSIONS = new RequestType<
  { directory?: string; everywhere?: boolean; limit?: number },
  Session[],
  void
>("postmortem/sessions");
export const TURN_ENDED = new NotificationType<EndedTurn>("postmortem/turnEnded");
