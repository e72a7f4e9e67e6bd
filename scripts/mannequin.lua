-- The built-in 1.8 m humanoid, made with the same sinew.model{ ... } that any script can call.
local skeleton = require("sinew.mannequin.skeleton")

---Requires a module and lets go of it: its megabytes of tables would otherwise be in every snapshot of the game.
---@param name string
---@return table
local function take(name)
  local value = require("sinew.mannequin." .. name)
  package.loaded["sinew.mannequin." .. name] = nil
  return value
end

local clips = {}
for _, module in ipairs{ "gaits", "actions", "footwork", "get_ups" } do
  for name, clip in pairs(take(module)) do clips[name] = clip end
end

return sinew.model{
  name = "sinew.mannequin",
  joints = skeleton.joints,
  meshes = take("figure"),
  clips = clips,
}
