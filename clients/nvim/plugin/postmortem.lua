if vim.g.loaded_postmortem then
  return
end
vim.g.loaded_postmortem = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("postmortem needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

local group = vim.api.nvim_create_augroup("postmortem", {})

-- Neovim's own gzip plugin turns any other `.zst` file into text, which the server reads as it is.
vim.api.nvim_create_autocmd("BufReadCmd", {
  group = group,
  pattern = { "*.jsonl.zstd", "rollout-*.jsonl.zst" },
  desc = "Show a compressed session log as its timeline",
  callback = function(event)
    require("postmortem.timeline").redirect(event.buf)
  end,
})

vim.api.nvim_create_autocmd("BufReadCmd", {
  group = group,
  pattern = "postmortem://*",
  nested = true,
  desc = "Fetch a timeline from the server",
  callback = function(event)
    require("postmortem.timeline").load(event.buf)
  end,
})

vim.api.nvim_create_user_command("Postmortem", function(command)
  require("postmortem.command").run(command.args)
end, {
  nargs = "?",
  desc = "Open the timeline of an agent's session",
  complete = function(start)
    return require("postmortem.command").complete(start)
  end,
})

local function link_highlights()
  for token, target in pairs({
    heading = "Title",
    tool = "Function",
    quote = "@markup.italic",
    ok = "DiagnosticOk",
    dim = "Comment",
    error = "DiagnosticError",
    warning = "DiagnosticWarn",
    recovered = "DiagnosticInfo",
  }) do
    vim.api.nvim_set_hl(0, "@lsp.type." .. token .. ".postmortem", { link = target, default = true })
  end
end
link_highlights()
vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = link_highlights })

vim.lsp.enable("postmortem")
