-- The mannequin's joints. At rest it stands facing +Z with its arms down and its left towards +X, and no joint
-- is turned, so every joint's axes are the model's.
local vec3 = sinew.vec3

local skeleton = {
  joints = {}, ---@type sinew.JointOfModel[]
  rest = {}, ---@type table<string, sinew.Vec3> in model space
  offset = {}, ---@type table<string, sinew.Vec3> from the parent
  sides = { { suffix = "_l", sign = 1 }, { suffix = "_r", sign = -1 } },
}

---@param name string
---@param parent string?
---@param position sinew.Vec3 in model space
local function add(name, parent, position)
  skeleton.rest[name] = position
  skeleton.offset[name] = parent and position - skeleton.rest[parent] or position
  table.insert(skeleton.joints, { name = name, parent = parent, position = skeleton.offset[name] })
end

add("hips", nil, vec3(0, 0.98, 0))
add("spine", "hips", vec3(0, 1.08, -0.005))
add("chest", "spine", vec3(0, 1.23, -0.01))
add("neck", "chest", vec3(0, 1.5, -0.025))
add("head", "neck", vec3(0, 1.61, -0.005))

for _, side in ipairs(skeleton.sides) do
  local s, x = side.suffix, side.sign
  add("shoulder" .. s, "chest", vec3(x * 0.03, 1.45, -0.015))
  add("upper_arm" .. s, "shoulder" .. s, vec3(x * 0.19, 1.435, -0.02))
  add("forearm" .. s, "upper_arm" .. s, vec3(x * 0.235, 1.14, -0.03))
  add("hand" .. s, "forearm" .. s, vec3(x * 0.274, 0.885, -0.015))
  add("fingers" .. s, "hand" .. s, vec3(x * 0.284, 0.79, -0.012))
  add("thigh" .. s, "hips", vec3(x * 0.092, 0.93, 0))
  add("shin" .. s, "thigh" .. s, vec3(x * 0.097, 0.505, 0.005))
  add("foot" .. s, "shin" .. s, vec3(x * 0.102, 0.085, -0.02))
  add("toe" .. s, "foot" .. s, vec3(x * 0.102, 0.022, 0.115))
end

return skeleton
