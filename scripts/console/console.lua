-- What the host asks of the console's Lua: see bindings/host/play/console_lua.h. These files run beside the
-- reloader, with its copy of the standard library, so a game may redefine its globals.

local completion = require("console.completion")
local inspect = require("console.inspect")
local scope = require("console.scope")

local console = { compile = scope.compile, find_file = scope.find_file, inspect = inspect }

---@param file string
---@param text string what stands before the cursor
---@param words string? the choices, if the text is not Lua; empty for the names of scripts
---@return string choices each ended by a line feed
---@return integer typed how many bytes at the end of the text they replace
function console.complete(file, text, words)
  local names, typed = {}, text
  if not words then
    names, typed = completion.names_after(text, scope.locals_of(file))
  elseif words == "" then
    names = scope.files()
  else
    for word in words:gmatch("[^\n]+") do names[#names + 1] = word end
  end
  table.sort(names)
  local choices = {}
  for i, name in ipairs(names) do
    if name:sub(1, #typed) == typed and name ~= names[i - 1] then choices[#choices + 1] = name .. "\n" end
  end
  return table.concat(choices), #typed
end

return console
