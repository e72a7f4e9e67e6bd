-- The members that the engine gives its objects, vectors and modules.

local members = {}

---@param value any
---@return table<string, any> members a function for each method, and something else for each property
function members.of(value)
  local metatable = debug.getmetatable(value) or {}
  local catalogue = debug.getregistry()["sinew.members"]
  if type(value) == "userdata" then return catalogue[rawget(metatable, "__name")] or {} end
  for _, listed in pairs(catalogue) do
    if rawequal(listed, rawget(metatable, "properties")) then return listed end
  end
  return {}
end

local function index(value, name) return value[name] end

---A property's value, or nil if it has none now, as for a destroyed body.
---@param value any
---@param name string
function members.read(value, name)
  local succeeded, result = pcall(index, value, name)
  if succeeded then return result end
end

return members
