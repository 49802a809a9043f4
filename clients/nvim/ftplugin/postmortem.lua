local window = vim.wo[0][0]
window.wrap = false
window.spell = false
window.list = false
window.signcolumn = "yes"
window.foldmethod = "expr"
window.foldexpr = "v:lua.vim.lsp.foldexpr()"
window.foldtext = ""
window.foldlevel = 99

vim.keymap.set("n", "gd", function()
  require("postmortem.definition").go()
end, { buffer = true, desc = "Go to the subagent, the source or the result" })
vim.keymap.set("n", "gp", "<Cmd>Postmortem problems<CR>", { buffer = true, desc = "Toggle problems" })

vim.b.undo_ftplugin = "setlocal wrap< spell< list< signcolumn< foldmethod< foldexpr< foldtext< foldlevel<"
  .. " | silent! nunmap <buffer> gd | silent! nunmap <buffer> gp"
