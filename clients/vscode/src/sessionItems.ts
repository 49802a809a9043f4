/** Sessions as a tree. Their titles are log text, so nothing here is Markdown. */

import { env, l10n, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { Session } from "./protocol";

const FAILED = new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground"));
const OTHER = new ThemeIcon("circle-large-outline");
const BY_STATE: Record<string, ThemeIcon> = {
  completed: new ThemeIcon("pass", new ThemeColor("testing.iconPassed")),
  cancelled: new ThemeIcon("circle-slash"),
  open: new ThemeIcon("play-circle", new ThemeColor("progressBar.background")),
};

export interface SessionNode extends Session {
  children: SessionNode[];
}

/** Each subagent comes after its parent. Two folders of one repository list the same sessions. */
export function treeOf(sessions: Session[]): SessionNode[] {
  const roots = new Map<string, SessionNode>();
  const ancestors: SessionNode[] = [];
  for (const session of sessions) {
    const node = { ...session, children: [] };
    ancestors.splice(session.depth, Infinity, node);
    const parent = ancestors.at(-2);
    if (parent) {
      parent.children.push(node);
    } else {
      roots.set(node.uri, node);
    }
  }
  return [...roots.values()].sort((one, other) => other.time - one.time);
}

export function itemOf(node: SessionNode, withProject: boolean): TreeItem {
  const item = new TreeItem(node.title || node.id || node.outcome);
  const time = new Date(node.time);
  const origin = joined(node.agent, node.project, time.toLocaleString(env.language));
  item.id = node.uri;
  item.iconPath = node.failed ? FAILED : (BY_STATE[node.state] ?? OTHER);
  item.description = joined(withProject && !node.depth && node.project, node.cause, briefly(time));
  item.tooltip = [node.title, node.outcome, origin].filter(Boolean).join("\n");
  item.command = {
    title: l10n.t("Open Timeline"),
    command: "postmortem.previewTimeline",
    arguments: [Uri.parse(node.uri)],
  };
  if (node.children.length) {
    const { Collapsed, Expanded } = TreeItemCollapsibleState;
    item.collapsibleState = node.children.some((child) => child.failed) ? Expanded : Collapsed;
  }
  return item;
}

function briefly(time: Date): string {
  return time.toDateString() === new Date().toDateString()
    ? time.toLocaleTimeString(env.language, { timeStyle: "short" })
    : time.toLocaleDateString(env.language, { month: "short", day: "numeric" });
}

function joined(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}
