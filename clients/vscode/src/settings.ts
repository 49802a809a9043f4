import { workspace } from "vscode";

export const SECTION = "postmortem";
export const SERVER_PATH = `${SECTION}.serverPath`;

const FOR_SERVER = ["language", "excerpts", "notify", "idleMinutes"];

/** What the user has not set is null, since a default would override their `config.toml`. */
export function chosenSettings(): Record<string, unknown> {
  const section = workspace.getConfiguration(SECTION);
  return Object.fromEntries(
    FOR_SERVER.map((key) => {
      const values = section.inspect(key);
      return [key, values?.workspaceValue ?? values?.globalValue ?? null];
    }),
  );
}

/** Never a workspace's value, since that would let a repository run its own program. */
export function configuredServerPath(): string {
  return String(workspace.getConfiguration().inspect(SERVER_PATH)?.globalValue ?? "").trim();
}
