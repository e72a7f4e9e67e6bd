-- The built-in 1.8 m humanoid, made with the same sinew.model{ ... } that any script can call.
local skeleton = require("sinew.mannequin.skeleton")

local clips = {}
for _, module in ipairs{ "gaits", "actions", "get_ups" } do
  for name, clip in pairs((require("sinew.mannequin." .. module))) do clips[name] = clip end
end

return sinew.model{
  name = "sinew.mannequin",
  joints = skeleton.joints,
  meshes = require("sinew.mannequin.figure"),
  clips = clips,
}
