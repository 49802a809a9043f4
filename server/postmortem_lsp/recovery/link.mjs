// A DSH plugin that creates one empty session with `parentSession` set, which the SDK cannot do.
// A plugin cannot add an SDK method either, so it is asked, and answers, through two files in the
// runtime's own directory.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'

export const name = 'postmortem-link'
export const inject = ['agents', 'approval', 'sandboxPolicy', 'sessionPersistence', 'sessions', 'shell']

export function apply(ctx) {
  // A terminal signals the runtime along with us, and DSH would then exit with the turn left open
  // in its log. We shut it down in order instead. If we die, it exits when its input closes.
  for (const signal of ['SIGINT', 'SIGHUP']) process.removeAllListeners(signal).on(signal, () => {})

  const timer = setInterval(async () => {
    if (!existsSync('request.json')) return
    clearInterval(timer)
    const answer = await link(ctx).catch((error) => ({ error: String(error?.message ?? error) }))
    writeFileSync('answer.tmp', JSON.stringify(answer))
    renameSync('answer.tmp', 'answer.json')
  }, 20)
  ctx.effect(() => () => clearInterval(timer))
}

async function link(ctx) {
  const { session: options, allowed, mayAsk } = JSON.parse(readFileSync('request.json', 'utf8'))
  if (ctx.shell.sandboxMode === undefined && !allowed.includes('danger-full-access')) {
    throw new Error('the shell of the sdk profile has no sandbox')
  }
  const handle = await ctx.agents.create(options)
  try {
    // The session starts with the user's default permissions, and is only ever narrowed.
    const { session } = handle.agent
    const sandbox = () => ctx.sandboxPolicy.resolve({ session }).mode
    if (!allowed.includes(sandbox())) session.append('sandbox/mode', { mode: allowed.at(-1) })
    if (!mayAsk) session.append('approval/policy', { policy: 'never' })
    await ctx.sessions.flush(session)
    return { sandbox: sandbox(), log: ctx.sessionPersistence.locate(session.header).path }
  } finally {
    await handle.dispose()
  }
}
